#include <algorithm>

#include "commands/added_suites.hpp"
#include "commands/commands.hpp"
#include "commands/history_sources.hpp"
#include "dropins/ur/baselines.hpp"
#include "dropins/ur/markdown.hpp"
#include "dropins/ur/options.hpp"
#include "model/error.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

// The runner has these two built in. A suite counts as one of them by the format that it reads.
void note_runner_suites_to_add(Context& context) {
  std::map<std::string, std::string> missing{{"compute-benchmarks", "compute-benchmarks"},
                                             {"velocity", "Velocity-Bench"}};
  for (const fs::path& file : added_suite_files(context)) {
    for (const ManifestSuite& suite : read_manifest(file)) {
      for (const ManifestBenchmark& entry : suite.benchmarks) {
        std::erase_if(missing, [&](const auto& each) {
          return entry.reading.format.starts_with(each.first);
        });
      }
    }
  }
  Strings names;
  names.reserve(missing.size());
  for (const auto& [format, name] : missing) names.push_back(name);
  if (names.empty()) return;
  context.console().note(fmt::format(
      "to run {} too, use `paceline suite add --workdir {}` once; see docs/from-ur-runner.md",
      join(names, " and "), shell_line({context.workdir_root()})));
}

// Before measuring, so that a run is never its own baseline.
std::vector<Baseline> load_ur_baselines(const UrOptions& options, Context& context) {
  if (!options.results_folder.empty() && !fs::is_directory(options.results_folder)) {
    throw UserError("--results-dir {}: there is no such folder", options.results_folder);
  }
  // The runner's later versions keep a results folder within --results-dir.
  const fs::path given = options.results_folder;
  if (!given.empty()) pick_up_runner_results(given, context);
  pick_up_runner_results((given.empty() ? context.workdir_root() : given) / "results", context);

  Strings names{baseline_name};
  for (const std::string& name : options.compares) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  std::vector<Baseline> baselines;
  for (const std::string& name : names) {
    if (auto baseline = find_ur_baseline(name, options.compare_max, context)) {
      baselines.push_back(std::move(*baseline));
    } else if (std::ranges::count(options.compares, name) > 0) {
      context.console().warn(
          fmt::format("--compare {}: no finished run is saved under that name", name));
    }
  }
  return baselines;
}

std::vector<Record> compare_as_runner(std::vector<Baseline> baselines, const Run& run,
                                      const std::string& label, const UrOptions& options) {
  std::vector<Record> comparisons;
  comparisons.reserve(baselines.size());
  for (Baseline& baseline : baselines) {
    adopt_case_names(baseline, run);
    if (options.compare_type != "latest") {
      pool_baseline(baseline, options.compare_type, options.compare_max);
    }
    if (baseline.lineage.empty()) take_cases_from_history(baseline, run);
    comparisons.emplace_back(compare_with(baseline, run, label, {.margin = options.epsilon}));
  }
  return comparisons;
}

fs::path ur_report_file(const UrOptions& options) {
  const fs::path folder = fs::current_path() / options.output_folder;
  fs::create_directories(folder);
  if (access(folder.c_str(), W_OK) != 0) {
    throw UserError("cannot write in {}; choose another folder with --output-dir", folder.string());
  }
  return folder / "benchmark_results.md";
}

void write_ur_reports(const fs::path& file, const std::vector<Record>& runs,
                      const std::vector<Record>& comparisons, const UrOptions& options,
                      Context& context) {
  write_file(file, ur_markdown(runs, comparisons, options.wants_full_markdown));
  context.console().note("wrote " + file.string());
  if (options.wants_html) {
    const History history =
        gather_history({.margin = options.epsilon.value_or(default_margin)}, context);
    const fs::path page = fs::path(file).replace_extension(".html");
    export_to_file({runs, comparisons, &history}, page, options.outputs.plot, context.console());
    context.console().note("wrote " + page.string());
  }
  if (!runs.empty()) write_outputs({runs, comparisons}, options.outputs);
  verdict_status(comparisons, {}, context.console());
}

// Each saved run, and the later ones against the first.
void report_saved_runs(const std::vector<Baseline>& baselines, const fs::path& file,
                       const UrOptions& options, Context& context) {
  std::vector<Record> runs;
  std::vector<Record> comparisons;
  for (const Baseline& each : baselines) {
    runs.emplace_back(each.run);
    if (runs.size() == 1) continue;
    comparisons.push_back(compare_as_runner({baselines[0]}, each.run, each.label, options).front());
  }
  write_ur_reports(file, runs, comparisons, options, context);
}

}  // namespace

int ur_command(const Invocation& invocation) {
  const std::optional<UrOptions> options = read_ur_options(invocation);
  if (!options) return exit_status::success;
  sycl_environment(options->job.request.build);  // refuses a wrong --sycl, --ur or --adapter

  Context context(options->workdir, invocation.command_line);
  for (const std::string& warning : options->warnings) context.console().warn(warning);
  const fs::path report = ur_report_file(*options);
  if (lower_case(options->job.preset) == "full") note_runner_suites_to_add(context);
  const std::vector<Baseline> baselines = load_ur_baselines(*options, context);
  if (options->is_dry_run) {
    report_saved_runs(baselines, report, *options, context);
    return exit_status::success;
  }

  const auto [run, ending] = measure_ur_suites(options->job, context);
  const std::string label = run.about.name.empty() ? "This PR" : run.about.name + " (this run)";
  const std::vector<Record> comparisons = run.about.complete
                                              ? compare_as_runner(baselines, run, label, *options)
                                              : std::vector<Record>();
  write_ur_reports(report, {run}, comparisons, *options, context);
  if (ending == Ending::interrupted) return exit_status::interrupted;
  return std::ranges::any_of(run.results, &Result::is_failure) ? exit_status::case_failed
                                                               : exit_status::success;
}

}  // namespace paceline
