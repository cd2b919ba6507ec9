#include "commands/options.hpp"

#include <charconv>
#include <cmath>

#include "model/error.hpp"
#include "model/units.hpp"
#include "remote/slurm.hpp"
#include "store/run_name.hpp"

namespace paceline {
namespace {

// The number at the start of the text, and what follows it.
template <typename Number>
std::optional<std::pair<Number, std::string_view>> leading_number(std::string_view text) {
  text = trim(text);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  return std::pair(number, trim(text.substr(end - text.data())));
}

template <typename Whole>
Whole parse_whole(const char* option, const std::string& text) {
  const auto parsed = leading_number<Whole>(text);
  if (parsed && parsed->second.empty() && !trim(text).starts_with('-')) return parsed->first;
  throw UserError("{} {}: it must be a whole number, 0 or more", option, text);
}

double parse_seconds(const char* option, const std::string& text) {
  if (const auto parsed = leading_number<double>(text)) {
    const auto [number, unit] = *parsed;
    const std::map<std::string_view, double> longer{{"", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    const double seconds =
        number *
        (longer.contains(unit) ? longer.at(unit) : conversion_factor(unit, "s").value_or(0));
    if (seconds > 0 && std::isfinite(seconds)) return seconds;
  }
  throw UserError("{} {}: it must be a time above zero, such as 30, 0.5 or 2min", option, text);
}

double parse_margin(const std::string& text) {
  const auto parsed = leading_number<double>(text);
  if (parsed && (parsed->second.empty() || parsed->second == "%") && parsed->first >= 0 &&
      parsed->first <= 1000) {
    return parsed->first / 100;
  }
  throw UserError("--margin {}: it must be a percentage from 0 to 1000, such as 2 or 0.5", text);
}

Verdict parse_fail_on(std::string_view word) {
  Strings known;
  for (const Verdict verdict :
       {Verdict::slower, Verdict::faster, Verdict::unresolved, Verdict::added, Verdict::removed}) {
    if (lower_case(trim(word)) == to_string(verdict)) return verdict;
    known.emplace_back(to_string(verdict));
  }
  throw UserError("--fail-on {}: it takes {}", word, join(known));
}

}  // namespace

void add_workdir_option(Flags& flags, std::string& workdir) {
  flags.group("Options");
  flags.text("--workdir DIR", workdir,
             "builds and stored runs ($PACELINE_WORKDIR, else ./.paceline)");
}

void add_selection_options(Flags& flags, Request& request) {
  flags.group("Cases");
  flags.list("-b,--backend LIST", request.backends, "serial,omp,cuda:tuned (all that work here)");
  flags.list("-p,--param NAME=VALUES", request.params,
             "n=1000,4k  n=1Ki..16Mi:x4  n=4..64:4  type=f32");
  flags.text("--size NAME", request.size, "mini, small, medium, large or extralarge");
  flags.text("--threads LIST", request.threads,
             "thread counts for omp (the cores that it may use)");
  flags.choice("--cache STATE", request.cache, {"warm", "cold"},
               "warm, or cold to flush before each call");
  flags.list("--filter RE", request.filters, "only the cases whose names match");
  flags.list("--exclude RE", request.excludes, "not the cases whose names match");
  flags.text("--entry NAME", request.entry, "one entry point of a Futhark program (all)");
  flags.choice("--driver NAME", request.driver, {native_driver, gbench_driver, command_driver},
               "native, gbench or command (recognised)");
}

void add_toolchain_options(Flags& flags, Request& request) {
  flags.group("Building");
  flags.text("--cxx COMPILER", request.build.cxx, "the C++ compiler ($CXX, else c++)");
  flags.words("--cxxflags FLAGS", request.build.cxxflags, "added to -O3 -march=native");
  flags.text("--cc COMPILER", request.build.cc, "the C compiler (the one that goes with --cxx)");
  flags.words("--cflags FLAGS", request.build.cflags, "for C files, in place of --cxxflags");
  flags.words("--cudaflags FLAGS", request.build.cudaflags, "added to -O3 -arch=native");
  flags.words("--link FLAGS", request.build.link, "libraries, objects and sources to link");
  flags.text("--sycl DIR", request.build.sycl, "the SYCL compiler's root (icpx on the PATH)");
  flags.text("--ur DIR", request.build.ur, "run under this install prefix of Unified Runtime");
  flags.text("--adapter NAME", request.build.adapter, "its adapter: level_zero, opencl, ...");
  flags.text("--device NAME", request.device, "a device's index, or a part of its name");
  flags.each(
      "--env NAME=VALUE",
      [&request](const std::string& text) {
        for (const auto& [name, value] : parse_settings({text}, "--env"))
          request.environment[name] = value;
      },
      "set in the benchmark's environment");
  flags.toggle("--no-wait", request.no_wait,
               "do not wait while another command measures or builds");
}

void add_build_options(Flags& flags, Request& request) {
  add_toolchain_options(flags, request);
  flags.text("--rev REV", request.rev, "build the sources of this git revision");
  flags.toggle("--no-rebuild", request.no_rebuild,
               "use the last build, even if its sources have changed");
}

void add_command_options(Flags& flags, Request& request, Strings& prepares) {
  flags.group("Commands");
  flags.toggle("-N,--no-shell", request.no_shell, "start the command without a shell");
  flags.list("--prepare CMD", prepares, "run before each call, and not timed");
  flags.each(
      "-w,--warmup N",
      [&request](const std::string& text) { request.warmup = parse_whole<int>("--warmup", text); },
      "calls before the first timed one");
}

void add_budget_option(Flags& flags, Request& request, const std::string& help) {
  flags.group("Measuring");
  flags.each(
      "--budget SECONDS",
      [&request](const std::string& text) { request.budget = parse_seconds("--budget", text); },
      help);
}

void add_shared_gpu_option(Flags& flags, Request& request) {
  flags.toggle("--shared-gpu", request.shared_gpu,
               "accept a flagged time while another process uses the GPU");
}

void add_measuring_options(Flags& flags, Request& request) {
  flags.group("Measuring");
  flags.each(
      "--timeout SECONDS",
      [&request](const std::string& text) { request.timeout = parse_seconds("--timeout", text); },
      fmt::format("limit for one call of a program ({})", default_timeout_seconds));
  flags.each(
      "--seed N",
      [&request](const std::string& text) {
        request.seed = parse_whole<std::uint64_t>("--seed", text);
      },
      fmt::format("of the inputs ({})", default_seed));
  add_shared_gpu_option(flags, request);
}

void add_remote_options(Flags& flags, Request& request) {
  RemoteOptions& venue = request.venue;
  flags.group("Elsewhere");
  flags.list("--on ADDRESS", venue.on,
             "ssh://[USER@]HOST, adb://[SERIAL], slurm://[PARTITION] or local");
  flags.list("--ssh-option OPTION", venue.ssh_options, "as after ssh's -o: Port=2222");
  flags.text("--ssh-config FILE", venue.ssh_config, "in place of ~/.ssh/config");
  flags.list("--slurm-option OPTION", venue.slurm_options, "for sbatch: --gres=gpu:1");
  flags.each(
      "--slurm-jobs N",
      [&venue](const std::string& text) {
        venue.slurm_jobs = parse_whole<int>("--slurm-jobs", text);
        if (venue.slurm_jobs < 1 || venue.slurm_jobs > most_array_jobs)
          throw UserError("--slurm-jobs {}: it must be from 1 to {}", text, most_array_jobs);
      },
      "the array's size (by the number of cases)");
  flags.text("--setup CMD", venue.setup, "run there first: module load cuda");
  flags.text("--remote-dir DIR", venue.remote_folder,
             "(~/.cache/paceline; on a device, /data/local/tmp)");
  flags.text("--toolchain FILE", venue.toolchain_file,
             "build here, with this CMake toolchain file");
  flags.toggle("--build-here", venue.builds_here, "even if the host has a compiler");
}

void add_resume_options(Flags& flags, Request& request, std::optional<std::string>& resume) {
  flags.group("Measuring");
  flags.optional_text("--resume [RUN]", resume, "measure or collect what an unfinished run lacks");
  flags.group("Elsewhere");
  flags.toggle("--detach", request.detach, "leave the jobs to Slurm; --resume collects them");
  flags.after_parsing([&request](const std::vector<Flags::Typed>& typed) {
    for (const Flags::Typed& each : typed) request.typed_options.insert(each.option);
  });
}

void add_save_option(Flags& flags, std::string& name) {
  flags.group("Results");
  flags.each(
      "--save NAME", [&name](const std::string& text) { check_run_name(name = text); },
      "add the result to this name's history");
}

void complete_request(Request& request, const Strings& prepares, const Invocation& invocation) {
  if (prepares.size() > 1)
    throw UserError("give --prepare once, or with two commands once for each");
  if (!prepares.empty()) request.prepare = prepares.front();
  request.program_arguments = invocation.program_arguments;
  request.allows_commands =
      request.allows_commands || request.no_shell || request.warmup > 0 || !prepares.empty();
}

void add_margin_option(Flags& flags, std::optional<double>& margin) {
  flags.each(
      "--margin PCT", [&margin](const std::string& text) { margin = parse_margin(text); },
      "a smaller change counts as none (2)");
}

void add_verdict_options(Flags& flags, VerdictOptions& options) {
  flags.group("Verdicts");
  add_margin_option(flags, options.judging.margin);
  flags.text("--metric NAME", options.judging.metric,
             "what is judged (the main one); NAME:higher or NAME:lower sets its direction");
  flags.each(
      "--fail-on LIST",
      [&options](const std::string& text) {
        for (const std::string& word : split(text, ','))
          options.fail_on.insert(parse_fail_on(word));
      },
      "exit with 3 on these: slower,unresolved,removed");
}

}  // namespace paceline
