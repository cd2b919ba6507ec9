#include "commands/outputs.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "kinds/named_inputs.hpp"
#include "model/error.hpp"
#include "model/secrets.hpp"
#include "output/figures/choice.hpp"
#include "output/figures/writers.hpp"
#include "output/tables/run_grid.hpp"
#include "request/overwriting.hpp"

namespace paceline {
namespace {

void check_output_file(const fs::path& file) {
  const Format format = format_of_file(file);
  if (is_figure_format(format) && format != Format::jgr) require_gnuplot();
  const fs::path folder = fs::absolute(file).parent_path();
  if (fs::is_directory(file)) throw UserError("cannot write {}: it is a folder", file.string());
  if (access((fs::exists(file) ? file : folder).c_str(), W_OK) != 0) {
    throw UserError("cannot write {}: {}", file.string(), std::strerror(errno));
  }
}

void print_bytes(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw UserError("cannot write to stdout: {}", std::strerror(errno));
  }
}

bool draws_figures(const Outputs& outputs) {
  const auto draws = [](Format format) {
    return format == Format::html || is_figure_format(format);
  };
  return draws(outputs.format) || std::ranges::any_of(outputs.files, draws, format_of_file);
}

void add_figure_options(Flags& flags, PlotOptions& plot) {
  flags.group("Figures");
  flags.each(
      "--plot KIND", [&plot](const std::string& name) { plot.kind = parse_plot_kind(name); },
      "time, throughput, speedup, roofline, distribution, ratios, ...");
  flags.text("--x PARAM", plot.x, "the swept parameter (the one with the most values)");
  flags.text("--series KEY", plot.series,
             "a line for each backend, benchmark or value of a parameter");
  flags.text("--title TEXT", plot.title, "of the figure or the page");
}

}  // namespace

void add_output_options(Flags& flags, Outputs& outputs) {
  flags.group("Results");
  flags.each(
      "-o,--output FILE",
      [&outputs](const std::string& file) {
        check_output_file(file);
        announce_output(file);
        for (const fs::path& figure : earlier_figures_of(file)) announce_output(figure);
        outputs.files.push_back(file);
      },
      "also write .json .csv .md .pts .html .svg .png .pdf or .jgr");
  flags.each(
      "--format NAME", [&outputs](const std::string& name) { outputs.format = parse_format(name); },
      "of stdout: table, csv-long, gbench, or an extension");
  flags.text("--relative-to COLUMN", outputs.plot.relative_to,
             "show speed-ups over it, as over cuda:vendor (serial)");
  flags.toggle("--details", outputs.plot.details,
               "add each case's errors, kernels, further times, and the GPU's clocks and power");
  add_figure_options(flags, outputs.plot);
  flags.after_parsing([](const std::vector<Flags::Typed>& typed) {
    const std::set<std::string> naming_no_file{"--output", "--title", "--save", "--filter",
                                               "--exclude"};
    for (const auto& [option, value] : typed) {
      if (!naming_no_file.contains(option)) protect_named_inputs(value);
    }
  });
}

void add_table_or_json_option(Flags& flags, Format& format) {
  flags.group("Results");
  flags.each(
      "--format NAME",
      [&format](const std::string& name) {
        format = parse_format(name);
        if (format != Format::table && format != Format::json)
          throw UserError("--format {}: this command has table and json", name);
      },
      "table or json");
}

void require_reference_column(const std::vector<const Result*>& results, const Outputs& outputs) {
  const std::string& wanted = outputs.plot.relative_to;
  if (wanted.empty() || results.empty() || draws_figures(outputs)) return;
  std::set<std::string> columns;
  for (const Result* result : results) {
    if (is_in_column(result->id, result->machine, wanted)) return;
    columns.insert(result->id.column() +
                   (result->machine == local_machine ? "" : "@" + result->machine));
  }
  throw UserError("--relative-to {}: no column has that name; there are {}", wanted,
                  join({columns.begin(), columns.end()}));
}

void print_result(const std::string& text) {
  print_bytes(masked(text));
}

void write_outputs(const Findings& findings, const Outputs& outputs, const std::string& printed) {
  // Files come first: a reader of stdout, such as head, may end this process.
  Console console;
  Strings errors;
  for (const std::string& file : outputs.files) {
    try {
      protect_noted_input(file);
      export_to_file(findings, file, outputs.plot, console);
    } catch (const UserError& error) {
      errors.emplace_back(error.what());
    }
  }
  print_bytes(printed);  // records come masked, and this may be an image
  if (!is_for_readers(outputs.format) && !findings.for_readers.empty()) {
    fmt::print(stderr, "{}", render(findings.for_readers, Format::table, style_for(STDERR_FILENO)));
  }
  if (!errors.empty()) throw UserError("{}", join(errors, "\n"));
  if (!outputs.plot.kind.empty() && !draws_figures(outputs)) {
    console.warn("--plot needs a file to draw in, such as -o figure.svg");
  }
}

void write_outputs(const Findings& findings, const Outputs& outputs) {
  write_outputs(findings, outputs,
                export_findings(findings, outputs.format, outputs.plot, style_for(STDOUT_FILENO)));
}

int report_failures(const std::vector<Result>& failures, Console& console) {
  for (const Result& failure : failures) {
    const std::string log = failure.log.empty() ? "" : "\nThe whole log is " + failure.log;
    console.note(fmt::format("{}@{}: {}{}", failure.id.benchmark, failure.id.column(),
                             failure.message, log));
  }
  return failures.empty() ? exit_status::success : exit_status::case_failed;
}

int unfinished_status(Ending ending) {
  if (ending == Ending::detached) return exit_status::success;
  return ending == Ending::broken ? exit_status::case_failed : exit_status::interrupted;
}

int verdict_status(const std::vector<Record>& comparisons, const VerdictOptions& options,
                   Console& console) {
  bool failed = false;
  bool refused = false;
  for (const Record& record : comparisons) {
    const auto& comparison = std::get<Comparison>(record);
    const std::size_t at_floor =
        std::ranges::count_if(comparison.cases, &CaseVerdict::is_at_launch_floor);
    if (at_floor > 0) {
      console.warn(fmt::format("{} stayed unresolved at the launch floor; a larger size may decide",
                               counted(at_floor, "case")));
    }
    if (const std::size_t open = comparison.count(Verdict::unresolved) - at_floor) {
      const char* advice = comparison.paired ? "a larger --budget or --margin" : "`paceline ab`";
      console.warn(
          fmt::format("{} stayed unresolved; {} may decide", counted(open, "case"), advice));
    }
    failed = failed || comparison.count(Verdict::failed) > 0;
    for (const Verdict verdict : options.fail_on)
      refused = refused || comparison.count(verdict) > 0;
  }
  if (failed) return exit_status::case_failed;
  return refused ? exit_status::verdict : exit_status::success;
}

}  // namespace paceline
