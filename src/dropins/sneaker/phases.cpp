#include "dropins/sneaker/phases.hpp"

#include "core/host.hpp"
#include "dropins/sneaker/table.hpp"
#include "formats/scan.hpp"
#include "kinds/futhark/source.hpp"
#include "model/error.hpp"
#include "model/secrets.hpp"
#include "process/child.hpp"
#include "process/files.hpp"
#include "request/overwriting.hpp"

namespace paceline {
namespace {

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
void report_bench_failure(const std::string& backend, const Exit& exit, const std::string& output,
                          Console& console) {
  const std::string last = last_line(without_markup(output));
  const bool tells_cause = !last.empty() && !has_text(last, "s (95% CI");
  console.warn(fmt::format("futhark bench {} on {}{}{}; see {}", exit.describe(), backend,
                           tells_cause ? ": " : "", tells_cause ? last : "",
                           bench_file_of(backend)));
}

}  // namespace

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
    const Finished finished = run_tool(bench.with(request.bench_arguments).with({program}));
    const auto as_typed = [&](const std::string& text) {
      return with_program_named(text, program, request.program);
    };
    write_file(bench_file_of(backend),
               fmt::format("{} with {} cores\nBackend: {}\n{}", host::cpu_name(),
                           host::processors().size(), backend, as_typed(finished.output)));
    if (fs::is_regular_file(options.json_file)) {
      write_file(options.json_file, as_typed(read_file(options.json_file)));
    }
    std::fputs(masked(as_typed(finished.errors)).c_str(), stderr);
    if (finished.exit.ok()) continue;
    report_bench_failure(backend, finished.exit, as_typed(finished.output), console);
    outcome = SneakerOutcome::some_failed;
  }
  return outcome;
}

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

}  // namespace paceline
