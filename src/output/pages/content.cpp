// What a page shows. Its script gets this as JSON, which web/types.js describes.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "output/pages/page.hpp"
#include "output/tables/numbers.hpp"

namespace paceline {
namespace {

Json axis_json(const FigureAxis& axis) {
  Json ticks = Json::array();
  for (const Tick& tick : axis.ticks) ticks.push_back({{"value", tick.at}, {"label", tick.label}});
  return {{"label", axis.label},
          {"isLog", axis.is_log},
          {"low", axis.low},
          {"high", axis.high},
          {"ticks", std::move(ticks)}};
}

Json point_json(const FigurePoint& point) {
  Json json{{"x", point.x}, {"y", point.y}};
  if (std::isfinite(point.low)) json["low"] = point.low;
  if (std::isfinite(point.high)) json["high"] = point.high;
  if (!point.note.empty()) json["note"] = point.note;
  if (!point.caption.empty()) json["caption"] = point.caption;
  return json;
}

Json series_json(const Series& series) {
  constexpr std::array shapes{"line", "markedLine", "dots", "bar", "column", "band"};
  Json points = Json::array();
  for (const FigurePoint& point : series.points) points.push_back(point_json(point));
  return {
      {"label", series.label},       {"shape", shapes.at(static_cast<std::size_t>(series.shape))},
      {"colour", series.pen.colour}, {"marker", series.pen.marker},
      {"dash", series.pen.dash},     {"thickness", series.thickness},
      {"points", std::move(points)}};
}

std::string machine_text(const Machine& machine) {
  const auto memory = static_cast<double>(machine.memory_bytes);
  return join_present(
      {machine.hostname, machine.cpu, machine.cores > 0 ? counted(machine.cores, "core") : "",
       memory > 0 ? format_bytes(memory) : "", machine.os, machine.architecture},
      ", ");
}

}  // namespace

Json figure_json(const Figure& figure) {
  Json series = Json::array();
  for (const Series& each : figure.series) series.push_back(series_json(each));
  return {{"title", figure.title},       {"subtitle", figure.subtitle},
          {"x", axis_json(figure.x)},    {"y", axis_json(figure.y)},
          {"hasRows", figure.has_rows},  {"inches", figure.height_inches()},
          {"series", std::move(series)}, {"cases", figure.cases}};
}

Json table_json(const std::string& title, const std::vector<TextColumn>& columns, Json rows) {
  Json headings = Json::array();
  for (const TextColumn& column : columns)
    headings.push_back({{"heading", column.heading}, {"isNumber", column.right_aligned}});
  return {{"title", title}, {"columns", std::move(headings)}, {"rows", std::move(rows)}};
}

Json row_json(const TextRow& row, const std::string& case_name,
              const std::map<std::size_t, double>& keys) {
  static const std::map<Colour, const char*> tones{
      {Colour::red, "bad"}, {Colour::green, "good"}, {Colour::yellow, "doubtful"}};
  Json json{{"cells", row.cells}};
  if (!case_name.empty()) json["name"] = case_name;
  if (tones.contains(row.colour)) json["tone"] = tones.at(row.colour);
  if (!row.note.empty()) json["note"] = row.note;
  for (const auto& [column, key] : keys) {
    if (std::isfinite(key)) json["keys"][column] = key;
  }
  return json;
}

void add_details(PageContent& content, const std::string& title, const Provenance& about) {
  Json facts = Json::array();
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) facts.push_back(Json::array({name, value}));
  };
  for (const auto& [label, machine] : about.machines) {
    add("machine " + label, machine_text(machine));
    for (const auto& [name, value] : machine.environment)
      add(fmt::format("${} on {}", name, label), value);
  }
  for (const auto& [name, value] : about.toolchain) add(name, value);
  for (const auto& [name, value] : about.environment) add("$" + name, value);
  add("started", about.started);
  add("revision", about.revision);
  add("repository", about.repository);
  add("command", about.command_line);
  content.details.push_back({{"title", title}, {"facts", std::move(facts)}});
}

}  // namespace paceline
