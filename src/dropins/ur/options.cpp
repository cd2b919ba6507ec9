#include "dropins/ur/options.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "dropins/ur/presets.hpp"
#include "formats/scan.hpp"
#include "import/ur_results.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

constexpr double runner_timeout_seconds = 600;
constexpr double most_runner_count = 1e6;

// Each with what to do instead.
constexpr auto idle_runner_flags = std::to_array<std::pair<const char*, const char*>>({
    {"--umf DIR", "add UMF's benchmarks with `paceline suite add`"},
    {"--build-jobs N", "builds use the cores that paceline may use"},
    {"--hip-arch ARCH", "set it in the suite's manifest"},
    {"--cudnn-directory DIR", "set it in the suite's manifest"},
    {"--cublas-directory DIR", "set it in the suite's manifest"},
    {"--github-repo REPO", "commits link to this folder's origin"},
    {"--detect-version LIST", "a run records its compiler by itself"},
    {"--detect-version-cpp-path FILE", "a run records its compiler by itself"},
    {"--archive-baseline-after DAYS", "saved runs stay until `paceline runs rm`"},
    {"--archive-pr-after DAYS", "saved runs stay until `paceline runs rm`"},
});

// What needs the other flags, or the operands, before it has a meaning.
struct PendingUrFlags {
  Strings operands;
  std::optional<std::string> tag;
  std::optional<std::string> markdown;
  std::optional<std::string> html;
  bool builds_igc = false;
  std::string log_level;
};

std::string option_in(const std::string& names) {
  return names.substr(0, names.find(' '));
}

void add_runner_count(Flags& flags, const std::string& names, int& target, const char* help) {
  const auto take = [&target, names](const std::string& text) {
    const double number = finite_number(trim(text)).value_or(0);
    if (number < 1 || number > most_runner_count || number != std::floor(number)) {
      throw UserError("{} {}: it must be a whole number from 1 to a million", option_in(names),
                      text);
    }
    target = static_cast<int>(number);
  };
  flags.each(names, take, fmt::format("{} ({})", help, target));
}

template <typename Number>
void add_runner_number(Flags& flags, const std::string& names, Number& target, double usual,
                       const char* help) {
  const auto take = [&target, names, usual](const std::string& text) {
    target = finite_number(trim(text)).value_or(-1);
    if (target >= 0) return;
    throw UserError("{} {}: it must be a number, 0 or more, such as {}", option_in(names), text,
                    usual);
  };
  flags.each(names, take, fmt::format("{} ({})", help, usual));
}

void add_runner_job_flags(Flags& flags, UrOptions& options, PendingUrFlags& pending) {
  UrRequest& job = options.job;
  add_options(flags, job.request, {OptionSet::toolchain});
  add_option(flags, job.request, "no_rebuild", "take finished builds as they are");
  flags.toggle("--redownload", job.refetch, "fetch tags and unpinned data again");
  flags.optional_text("--compute-runtime [TAG]", pending.tag,
                      "build Intel's GPU driver from source, and run under it");
  flags.toggle("--build-igc", pending.builds_igc, "with its graphics compiler");

  flags.group("Measuring");
  flags.text("--preset NAME", job.preset,
             fmt::format("{}, or one suite's name (Full)", ur_presets));
  flags.list("--filter RE", job.filters, "only the cases whose names match");
  add_runner_count(flags, "--iterations N", job.repetition.calls, "calls of a command in a round");
  add_runner_count(flags, "--iterations-stddev N", job.repetition.most_rounds, "rounds at most");
  add_runner_number(flags, "--stddev-threshold F", job.repetition.spread, job.repetition.spread,
                    "the deviation over the mean that ends them");
  job.request.timeout = runner_timeout_seconds;
  add_runner_number(flags, "--timeout SECONDS", job.request.timeout, runner_timeout_seconds,
                    "limit for one call");
  add_option(flags, job.request, "shared_gpu");
  flags.toggle("--exit-on-failure", job.stops_at_failure, "stop at the first case that fails");
  flags.toggle("--dry-run", options.is_dry_run, "run and save nothing; report on the saved runs");
  flags.toggle("--verbose", job.is_verbose, "say each case's command");
  flags.choice("--log-level LEVEL", pending.log_level,
               {"debug", "info", "warning", "error", "critical"}, "debug is --verbose");
}

void add_runner_result_flags(Flags& flags, UrOptions& options, PendingUrFlags& pending) {
  add_save_option(flags, options.job.save_name);
  flags.list("--compare NAME", options.compares, "compare with this too, besides baseline");
  flags.list("--relative-perf NAME", options.compares, "the same");
  flags.choice("--compare-type TYPE", options.compare_type, {"latest", "average", "median"},
               "latest, or each case's average or median");
  add_runner_count(flags, "--compare-max N", options.compare_max, "of so many runs");
  add_runner_number(flags, "--epsilon F", options.epsilon, default_margin,
                    "a smaller change counts as none");
  flags.text("--results-dir DIR", options.results_folder,
             "the runner's saved results (WORKDIR/results)");
  flags.text("--output-dir DIR", options.output_folder, "for benchmark_results.md (this folder)");
  flags.optional_text("--output-markdown [SIZE]", pending.markdown,
                      "short, for a comment, or full");
  flags.optional_text("--output-html [WHERE]", pending.html, "also write benchmark_results.html");
  flags.each(
      "--timestamp-override TIME",
      [&options](const std::string& text) {
        options.job.started = parse_ur_file_name("run_" + text + ".json").started;
        if (options.job.started.empty()) {
          throw UserError("--timestamp-override {}: write it as YYYYMMDD_HHMMSS", text);
        }
      },
      "the run's date, as YYYYMMDD_HHMMSS");
  flags.text("--git-commit HASH", options.job.revision, "the run's revision (this folder's)");
  add_output_options(flags, options.outputs);

  flags.group("Taken with a warning, and without effect");
  for (const auto& [names, advice] : idle_runner_flags) {
    const std::string warning = fmt::format("{} has no effect: {}", option_in(names), advice);
    flags.each(
        names, [&options, warning](const std::string&) { options.warnings.push_back(warning); },
        advice);
  }
}

// These flags had no value at first, so the word after one may be the workdir.
void settle_runner_choice(const char* option, std::optional<std::string>& value,
                          const Strings& choices, Strings& operands) {
  if (!value || value->empty() || std::ranges::count(choices, *value) > 0) return;
  if (!operands.empty())
    throw UserError("{} {}: it takes {}", option, *value, join(choices, " or "));
  operands.push_back(std::exchange(*value, ""));
}

void settle_runner_flags(PendingUrFlags pending, UrOptions& options) {
  settle_runner_choice("--output-markdown", pending.markdown, {"short", "full"}, pending.operands);
  settle_runner_choice("--output-html", pending.html, {"local", "remote"}, pending.operands);
  UrRequest& job = options.job;
  const Strings& operands = pending.operands;
  // The runner's first version took the SYCL root as a second operand.
  if (operands.empty() || operands[0].empty() ||
      operands.size() > (job.request.build.sycl.empty() ? 2U : 1U)) {
    throw UserError("ur needs one work directory, as in `paceline ur WORKDIR --sycl DIR`");
  }
  options.workdir = operands[0];
  if (operands.size() == 2) job.request.build.sycl = operands[1];

  if (job.request.timeout == 0) throw UserError("--timeout 0: it must be above zero");
  if (pending.builds_igc && !pending.tag) throw UserError("--build-igc needs --compute-runtime");
  if (pending.tag)
    job.stack = {*pending.tag, pending.builds_igc, job.request.no_rebuild, job.refetch};
  job.is_verbose = job.is_verbose || pending.log_level == "debug";
  options.wants_full_markdown = pending.markdown == "full";
  options.wants_html = pending.html.has_value();
}

}  // namespace

std::optional<UrOptions> read_ur_options(const Invocation& invocation) {
  UrOptions options;
  PendingUrFlags pending;
  Flags flags(
      "paceline ur",
      "Run the added and the built-in SYCL suites, with the flags of Unified Runtime's runner.",
      "paceline ur ~/bench --sycl ~/llvm/build --ur ~/ur/install --save baseline");
  flags.operands("WORKDIR", pending.operands, "the folder for sources, builds and saved runs");
  add_runner_job_flags(flags, options, pending);
  add_runner_result_flags(flags, options, pending);
  if (!flags.parse(invocation.arguments)) return std::nullopt;
  pending.operands.insert(pending.operands.end(), invocation.program_arguments.begin(),
                          invocation.program_arguments.end());
  settle_runner_flags(std::move(pending), options);
  return options;
}

}  // namespace paceline
