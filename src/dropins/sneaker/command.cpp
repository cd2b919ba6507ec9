#include <charconv>

#include "commands/commands.hpp"
#include "dropins/sneaker/phases.hpp"
#include "kinds/named_inputs.hpp"
#include "model/error.hpp"
#include "request/overwriting.hpp"

namespace paceline {
namespace {

std::size_t parse_argument_position(const std::string& text) {
  std::size_t position = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, position);
  if (parsed.ec == std::errc() && parsed.ptr == end) return position;
  throw UserError("-k {}: it must be a whole number, 0 or more", text);
}

// Any word will do, as it may only name a file.
Strings parse_sneaker_backends(const std::string& list) {
  Strings backends;
  for (const std::string& word : split(list, ',')) {
    if (!trim(word).empty()) backends.emplace_back(trim(word));
  }
  if (backends.empty()) throw UserError("-b names no back end; write it as -b c,multicore");
  return backends;
}

std::string last_futhark_program(const Strings& operands) {
  for (const std::string& word : operands) {
    if (word.ends_with(".fut")) continue;
    throw UserError("Unknown argument \"{}\"; options for futhark bench go after --", word);
  }
  return operands.empty() ? "" : operands.back();
}

}  // namespace

int sneaker_command(const Invocation& invocation) {
  SneakerRequest request{.bench_arguments = invocation.program_arguments};
  Strings operands;
  std::string backends = "c,ispc,multicore,opencl";
  std::string csv_file;
  bool skips_benchmarks = false;
  bool skips_csv = false;
  bool quiet = false;
  bool verbose = false;
  Flags flags("paceline sneaker",
              "Run `futhark bench` for each back end into result-BACKEND.bench, and make a CSV of "
              "the\nmeans in microseconds. What follows -- goes to `futhark bench`.",
              "paceline sneaker -k 1 -b c,multicore prog.fut -- --runs 20");
  flags.operands("PROGRAM", operands, "a .fut file; of several, the last");
  flags.each(
      "-k N",
      [&request](const std::string& text) { request.argument = parse_argument_position(text); },
      "the argument that gives n, counted from 0 (0)");
  flags.text("-b,--backend LIST", backends,
             "back ends, or names of result files (" + backends + ")");
  flags.text("-o,--csv FILE", csv_file, "write the CSV there (stdout)");
  flags.toggle("--skip-benchmarks", skips_benchmarks, "only make the CSV, from the files here");
  flags.toggle("--skip-csv", skips_csv, "only run the benchmarks");
  flags.toggle("-q,--quiet", quiet, "no progress lines");
  flags.toggle("-v,--verbose", verbose, "progress lines even if stdout is no terminal");
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  request.backends = parse_sneaker_backends(backends);
  request.program = last_futhark_program(operands);
  if (request.program.empty() && !skips_benchmarks) {
    throw UserError("sneaker needs a .fut file, or --skip-benchmarks to read earlier results");
  }

  announce_output(csv_file);
  protect_named_inputs(request.program);
  for (const std::string& word : request.bench_arguments) protect_named_inputs(word);

  Console console;
  const bool shows_progress = !quiet && (verbose || isatty(STDOUT_FILENO) != 0);
  const auto announce = [&](const std::string& backend) {
    if (shows_progress) print_result("Running benchmarks with '" + backend + "' backend...\n");
  };
  const SneakerOutcome outcome = skips_benchmarks
                                     ? SneakerOutcome::all_ran
                                     : run_sneaker_benchmarks(request, console, announce);
  if (!skips_csv && outcome != SneakerOutcome::none_started) {
    const std::string csv = sneaker_csv(request, console);
    if (csv_file.empty()) {
      print_result(csv);
    } else {
      write_file(csv_file, csv);
    }
  }
  return outcome == SneakerOutcome::all_ran ? exit_status::success : exit_status::case_failed;
}

}  // namespace paceline
