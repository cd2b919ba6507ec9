#include "output/pages/page.hpp"

#include <fmt/format.h>

#include "output/figures/choice.hpp"
#include "web_files.hpp"

namespace paceline {
namespace {

std::string html_text(std::string_view text) {
  const std::string without_entities = replace_all(printable(text), "&", "&amp;");
  return replace_all(replace_all(without_entities, "<", "&lt;"), ">", "&gt;");
}

// It is there without any script.
std::string summary_html(const std::vector<PageSummary>& summaries, const std::string& title) {
  std::string html = title.empty() ? "" : "<h1>" + html_text(title) + "</h1>\n";
  for (const PageSummary& summary : summaries) {
    html +=
        fmt::format("<{0}>{1}</{0}>\n", html.empty() ? "h1" : "h2", html_text(summary.headline));
    for (const std::string& line : summary.lines) {
      if (!line.empty()) html += "<p>" + html_text(line) + "</p>\n";
    }
  }
  return html;
}

// With no "<" in it, nothing in the data can end its element or open a comment.
std::string data_json(PageContent content) {
  Json data;
  data["findings"] = std::move(content.findings);
  data["figures"] = std::move(content.figures);
  data["tables"] = std::move(content.tables);
  data["details"] = std::move(content.details);
  data["downloads"] = std::move(content.downloads);
  data["timeline"] = std::move(content.timeline);
  return replace_all(dump_json(data), "<", "\\u003c");
}

// What goes into a slot is not searched for slots.
std::string fill_slots(std::string_view form,
                       const std::map<std::string_view, std::string_view>& slots) {
  std::string filled;
  for (std::size_t at = 0; (at = form.find("{{")) != std::string_view::npos;) {
    const std::size_t end = form.find("}}", at);
    filled.append(form.substr(0, at)).append(slots.at(form.substr(at + 2, end - at - 2)));
    form.remove_prefix(end + 2);
  }
  return filled.append(form);
}

}  // namespace

std::string html_page(const std::vector<Record>& records, const History* history,
                      const PlotOptions& options) {
  PageContent content;
  for (const Record& record : records) {
    if (const Run* run = std::get_if<Run>(&record)) {
      add_run(content, *run, options.for_tables());
    } else {
      add_comparison(content, std::get<Comparison>(record), options.for_tables());
    }
  }
  if (history == nullptr || options.kind != history_kind) {
    PlotOptions untitled = options;
    untitled.title.clear();
    for (const Figure& figure : choose_figures(records, untitled))
      content.figures.push_back(figure_json(figure));
  }
  if (history != nullptr && !history->cases.empty()) add_history(content, *history);
  if (content.summaries.empty()) content.summaries.push_back({"There are no results"});

  const std::string title = options.title.empty() ? content.summaries[0].headline : options.title;
  const std::string summary = summary_html(content.summaries, options.title);
  return fill_slots(web_files::page, {{"title", html_text(title)},
                                      {"style", web_files::style},
                                      {"summary", summary},
                                      {"data", data_json(std::move(content))},
                                      {"library", web_files::chart_library},
                                      {"script", web_files::script}});
}

}  // namespace paceline
