#include "commands/exports.hpp"

#include "model/error.hpp"
#include "output/exports/history_report.hpp"
#include "output/exports/markdown.hpp"
#include "output/figures/choice.hpp"
#include "output/figures/kinds.hpp"
#include "output/figures/writers.hpp"
#include "output/pages/page.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_figures_drawn = 1000;

// Verdicts come first.
std::vector<Record> all_records(const Findings& findings) {
  std::vector<Record> records = findings.for_readers;
  records.insert(records.end(), findings.records.begin(), findings.records.end());
  return records;
}

void check_figure_count(std::size_t count) {
  if (count == 0) throw UserError("there is nothing to draw: no case has a value");
  if (count <= most_figures_drawn) return;
  throw UserError(
      "that is {} figures, and {} are the most; choose with --filter or --plot, or write .html",
      count, most_figures_drawn);
}

Figures figures_to_draw(const Findings& findings, const PlotOptions& plot) {
  Figures figures;
  if (findings.history == nullptr || !findings.records.empty()) {
    figures = choose_figures(all_records(findings), plot);
    check_figure_count(figures.size());
    return figures;
  }
  if (!plot.kind.empty() && plot.kind != history_kind)
    throw UserError("--plot {}: a history has only the kind {}", plot.kind, history_kind);
  check_figure_count(findings.history->cases.size());
  for (const CaseHistory& each : findings.history->cases)
    figures.push_back(history_figure(*findings.history, each));
  apply_title(figures, plot.title);
  return figures;
}

std::string export_text(const Findings& findings, Format format, Style style,
                        const TableOptions& options) {
  if (findings.records.empty()) return render_history(*findings.history, format, style);
  std::string text = render(findings.records, format, style, options);
  if (!is_for_readers(format) || findings.for_readers.empty()) return text;
  const std::string verdicts = render(findings.for_readers, format, style);
  return format == Format::markdown ? verdicts + markdown_fold("This run", text)
                                    : text + "\n" + verdicts;
}

bool holds_one_figure(Format format) {
  return format == Format::svg || format == Format::png;
}

fs::path file_of_figure(const fs::path& file, const std::string& kind, int number) {
  return file.parent_path() / fmt::format("{}-{}{}{}", file.stem().string(), kind,
                                          number > 1 ? fmt::format("-{}", number) : "",
                                          file.extension().string());
}

}  // namespace

bool is_for_readers(Format format) {
  return format == Format::table || format == Format::markdown || format == Format::html ||
         is_figure_format(format);
}

std::string export_findings(const Findings& findings, Format format, const PlotOptions& plot,
                            Style style) {
  if (format == Format::html) return html_page(all_records(findings), findings.history, plot);
  if (!is_figure_format(format)) return export_text(findings, format, style, plot.for_tables());
  const Figures figures = figures_to_draw(findings, plot);
  if (holds_one_figure(format) && figures.size() > 1) {
    throw UserError("stdout takes one figure, not {}; use -o, or --plot and --filter",
                    figures.size());
  }
  return format == Format::jgr ? jgraph_source(figures) : draw_with_gnuplot(figures, format);
}

void export_to_file(const Findings& findings, const fs::path& file, const PlotOptions& plot,
                    Console& console) {
  const Format format = format_of_file(file);
  if (!holds_one_figure(format)) {
    write_file(file, export_findings(findings, format, plot, {}));
    return;
  }
  const Figures figures = figures_to_draw(findings, plot);
  std::map<std::string, int> drawn;
  for (const Figure& figure : figures) {
    const fs::path own =
        figures.size() > 1 ? file_of_figure(file, figure.kind, ++drawn[figure.kind]) : file;
    write_file(own, draw_with_gnuplot({&figure, 1}, format));
    if (own != file) console.note(fmt::format("wrote {}: {}", own.string(), figure.title));
  }
}

std::vector<fs::path> earlier_figures_of(const fs::path& file) {
  std::vector<fs::path> files;
  if (!holds_one_figure(format_of_file(file))) return files;
  for (const std::string& kind : figure_kind_names()) {
    for (int number = 1; fs::exists(file_of_figure(file, kind, number)); ++number)
      files.push_back(file_of_figure(file, kind, number));
  }
  return files;
}

}  // namespace paceline
