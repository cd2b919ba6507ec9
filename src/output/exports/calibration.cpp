#include "output/exports/calibration.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/text_table.hpp"

namespace paceline {
namespace {

std::string calibration_json(const Calibration& calibration) {
  Json detections = Json::array();
  for (const Detection& each : calibration.detections) {
    detections.push_back({{"change", each.change},
                          {"cases", each.cases},
                          {"found", each.found},
                          {"seconds", each.seconds},
                          {"ratio", each.ratio}});
  }
  const Json json{{"machine", calibration.machine},
                  {"suites", calibration.suites},
                  {"cases_per_suite", calibration.cases_per_suite},
                  {"false_alarms", calibration.false_alarms},
                  {"detections", detections}};
  return dump_json(json, 1) + "\n";
}

}  // namespace

std::string render_calibration(const Calibration& calibration, Format format, Style style) {
  if (format == Format::json) return calibration_json(calibration);
  std::vector<Strings> rows;
  rows.reserve(calibration.detections.size());
  for (const Detection& each : calibration.detections) {
    rows.push_back(
        {format_percent(each.change), fmt::format("{} of {}", each.found, each.cases),
         each.found > 0 ? format_seconds(each.seconds) + " a case" : "more than the budget",
         format_change(each.ratio)});
  }
  const std::string alarms = fmt::format(
      "False alarms: {} of {} suites of {} identical cases had a case called changed, with no "
      "margin. "
      "The method allows 5% of suites in the long run.",
      calibration.false_alarms, calibration.suites, calibration.cases_per_suite);
  return paragraph(
             "",
             printable(calibration.machine.cpu) + ", " + counted(calibration.machine.cores, "core"),
             style) +
         "\n" + paragraph("", alarms, style) + "\n" +
         render_text_table({"more work", "called slower", "time to see it", "measured"}, rows,
                           style) +
         "\n" +
         paragraph("",
                   "Each change had a margin of half its size. A program that starts slowly takes "
                   "longer.",
                   style);
}

}  // namespace paceline
