#include "output/exports/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "model/error.hpp"
#include "output/exports/markdown.hpp"
#include "output/exports/writers.hpp"
#include "output/tables/comparison_text.hpp"
#include "output/tables/run_table.hpp"

namespace paceline {
namespace {

// Cases become JSON one at a time: as one tree, a million would take gigabytes.
template <typename Case>
void append_json_record(std::string& text, Json header, const char* cases_key,
                        const std::vector<Case>& cases) {
  text += fmt::format(R"({{"format": {}, "version": {},)", dump_json(header.at("format")),
                      format_version);
  for (const char* key : {"format", "version", cases_key}) header.erase(key);
  for (const auto& [key, value] : header.get_ref<const Json::object_t&>()) {
    text += fmt::format("\n \"{}\": {},", key, dump_json(value));
  }
  text += fmt::format("\n \"{}\": [", cases_key);
  const char* separator = "\n  ";
  for (const Case& each : cases) {
    text += separator + dump_json(case_to_file_json(each));
    separator = ",\n  ";
  }
  text += "\n ]}";
}

// One object for one record, and otherwise an array. A line per field and per case suits reading,
// diff and grep.
std::string json_report(const std::vector<Record>& records) {
  const bool is_array = records.size() != 1;
  std::string text = is_array ? "[\n" : "";
  for (const Record& record : records) {
    if (&record != records.data()) text += ",\n";
    if (const auto* run = std::get_if<Run>(&record)) {
      append_json_record(text, header_to_json(record), "results", run->results);
    } else {
      append_json_record(text, header_to_json(record), "cases", std::get<Comparison>(record).cases);
    }
  }
  text += is_array ? "\n]\n" : "\n";
  return text;
}

using Records = std::vector<Record>;

template <typename Write>
std::string one_after_another(const Records& records, Write write) {
  Strings parts;
  for (const Record& record : records) parts.push_back(std::visit(write, record));
  return join(parts, "\n");
}

std::string as_tables(const Records& records, Style style, const TableOptions& options) {
  return one_after_another(records,
                           [&](const auto& held) { return terminal_table(held, style, options); });
}

std::string as_markdown(const Records& records, Style /*style*/, const TableOptions& options) {
  return one_after_another(records,
                           [&](const auto& held) { return markdown_report(held, options); });
}

template <std::string (*Write)(const Records&)>
std::string unstyled(const Records& records, Style /*style*/, const TableOptions& /*options*/) {
  return Write(records);
}

struct OutputFormat {
  Format format;
  std::string_view name;
  std::string_view extension;  // also a name; empty if no file is written in this format
  // Null for a page or a figure.
  std::string (*write)(const Records&, Style, const TableOptions&) = nullptr;
};

constexpr std::array output_formats{
    OutputFormat{Format::table, "table", "", as_tables},
    OutputFormat{Format::json, "json", "json", unstyled<json_report>},
    OutputFormat{Format::csv, "csv", "csv", unstyled<wide_csv>},
    OutputFormat{Format::csv_long, "csv-long", "", unstyled<long_csv>},
    OutputFormat{Format::markdown, "markdown", "md", as_markdown},
    OutputFormat{Format::gbench, "gbench", "", unstyled<gbench_report>},
    OutputFormat{Format::pts, "pts", "pts", unstyled<brook_report>},
    OutputFormat{Format::html, "html", "html"},
    OutputFormat{Format::svg, "svg", "svg"},
    OutputFormat{Format::png, "png", "png"},
    OutputFormat{Format::pdf, "pdf", "pdf"},
    OutputFormat{Format::jgr, "jgraph", "jgr"},
};

}  // namespace

bool is_figure_format(Format format) {
  return format >= Format::svg;
}

Format parse_format(const std::string& name) {
  const std::string wanted = lower_case(name);
  Strings known;
  for (const OutputFormat& each : output_formats) {
    if (!wanted.empty() && (wanted == each.name || wanted == each.extension)) return each.format;
    known.emplace_back(each.name);
  }
  throw UserError("there is no format \"{}\"; the formats are {}", printable(name), join(known));
}

Format format_of_file(const std::filesystem::path& file) {
  const std::string wanted = lower_case(file.extension().string());
  Strings known;
  for (const OutputFormat& each : output_formats) {
    if (each.extension.empty()) continue;
    known.push_back(fmt::format(".{}", each.extension));
    if (wanted == known.back()) return each.format;
  }
  throw UserError("{}: its extension names no format; end it in one of {}",
                  printable(file.string()), join(known));
}

std::string render(const std::vector<Record>& records, Format format, Style style,
                   const TableOptions& options) {
  return std::ranges::find(output_formats, format, &OutputFormat::format)
      ->write(records, style, options);
}

}  // namespace paceline
