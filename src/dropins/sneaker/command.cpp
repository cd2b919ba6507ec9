// `paceline sneaker`: `futhark bench` into result-BACKEND.bench files, and those into CSV.
#include <charconv>
#include <functional>

#include "commands/commands.hpp"
#include "core/host.hpp"
#include "dropins/sneaker/table.hpp"
#include "formats/scan.hpp"
#include "kinds/futhark/source.hpp"
#include "kinds/named_inputs.hpp"
#include "model/error.hpp"
#include "model/secrets.hpp"
#include "process/child.hpp"
#include "process/files.hpp"
#include "request/console.hpp"
#include "request/overwriting.hpp"

namespace paceline {
namespace {

struct SneakerRequest {
  std::string program;
  Strings backends;
  Strings bench_arguments;
  std::size_t argument = 0;  // that gives n
};

enum class SneakerOutcome { all_ran, some_failed, none_started };

std::string bench_file_of(const std::string& backend) {
  return "result-" + backend + ".bench";
}

std::string with_program_named(std::string text, const std::string& copy, const std::string& name) {
  for (auto at = text.find(copy); at != std::string::npos; at = text.find(copy, at + name.size())) {
    text.replace(at, copy.size(), name);
  }
  return text;
}

// Futhark reports most failures on stdout, which is in the file.
void report_bench_failure(const std::string& backend, const Finished& finished, Console& console) {
  const std::string last = futhark_reason(futhark_complaint(finished));
  const bool tells_cause =
      !trim(finished.output + finished.errors).empty() && !has_text(last, "s (95% CI");
  console.warn(fmt::format("futhark bench {} on {}{}{}; see {}", finished.exit.describe(), backend,
                           tells_cause ? ": " : "", tells_cause ? last : "",
                           bench_file_of(backend)));
}

// Goes on past a back end that fails. If none starts, earlier result files stay as they are.
SneakerOutcome run_sneaker_benchmarks(
    const SneakerRequest& request, Console& console,
    const std::function<void(const std::string& backend)>& on_start) {
  for (const std::string& backend : request.backends) protect_input(bench_file_of(backend));
  const FutharkOptions options = read_futhark_options(request.bench_arguments);
  if (!options.backend.empty()) throw UserError("--backend after --: name back ends with -b");
  const FutharkSource source = read_futhark_source(request.program, request.program, options);
  const auto compiler = find_program("futhark");
  if (!compiler) throw UserError("there is no futhark; {}", futhark_advice);

  // An executable that the user compiled lies beside the source itself.
  const ScratchFolder scratch;
  std::string program = request.program;
  if (!options.skips_compilation) {
    const FutharkFiles files(source, *compiler, options);
    if (!files.error().empty()) {
      console.note(files.error());
      return SneakerOutcome::none_started;
    }
    files.copy_to(scratch.path());
    program = files.place_in(scratch.path());
  }

  SneakerOutcome outcome = SneakerOutcome::all_ran;
  for (const std::string& backend : request.backends) {
    on_start(backend);
    const Command bench{{*compiler, "bench", "--backend=" + backend}};
    Finished finished = run_tool(bench.with(request.bench_arguments).with({program}));
    const auto as_typed = [&](const std::string& text) {
      return with_program_named(text, program, request.program);
    };
    finished.output = as_typed(finished.output);
    finished.errors = as_typed(finished.errors);
    write_file(bench_file_of(backend),
               fmt::format("{} with {} cores\nBackend: {}\n{}", host::cpu_name(),
                           host::processors().size(), backend, finished.output));
    if (fs::is_regular_file(options.json_file)) {
      write_file(options.json_file, as_typed(read_file(options.json_file)));
    }
    std::fputs(masked(finished.errors).c_str(), stderr);
    if (finished.exit.ok()) continue;
    report_bench_failure(backend, finished, console);
    outcome = SneakerOutcome::some_failed;
  }
  return outcome;
}

// A missing file gives a warning and an empty column.
std::string sneaker_csv(const SneakerRequest& request, Console& console) {
  std::vector<SneakerColumn> columns;
  for (const std::string& backend : request.backends) {
    const std::string file = bench_file_of(backend);
    protect_input(file);
    SneakerColumn& column = columns.emplace_back(SneakerColumn{backend});
    if (fs::exists(file)) column.rows = read_futhark_rows(read_file(file), file);
    if (column.rows.empty()) {
      console.warn(fmt::format("{} {}, so its column is empty", file,
                               fs::exists(file) ? "has no results" : "is missing"));
    }
    for (const FutharkRow& row : column.rows) {
      if (row.mean_us) continue;
      console.warn(fmt::format("{}: {} failed, so its cell is empty", file, row.dataset));
    }
  }
  return sneaker_table(columns, request.argument);
}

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
