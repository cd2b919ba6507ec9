// Reads what the programs of UniBench and PolyBench/GPU print.
#include <map>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "import/readers.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

// What one program printed.
struct UnibenchProgram {
  std::string name;
  std::string device;
  std::map<std::string, double> seconds;  // by variant
  std::optional<double> mismatches;
};

// "Running 2MM" from the script, or a title between << and >>.
std::optional<std::string_view> unibench_title(std::string_view line) {
  if (line.starts_with("Running ") && words_of(line).size() == 2) return text_after(line, " ");
  const bool framed = (line.starts_with("<<") || line.starts_with(">>")) &&
                      (line.ends_with("<<") || line.ends_with(">>")) && line.size() > 4;
  return framed ? std::optional(trim(line.substr(2, line.size() - 4))) : std::nullopt;
}

// `paceline unibench` prints it, with a name in parentheses, for a device that is no GPU.
constexpr std::string_view other_device_label = "Device Runtime (";

bool is_unibench_time(std::string_view line) {
  if (line.starts_with(other_device_label)) return has_text(line, "):");
  if (!line.starts_with("GPU ") && !line.starts_with("CPU ")) return false;
  return line.substr(4).starts_with("Runtime:") || line.substr(4).starts_with("Time in seconds:");
}

// PolyBench/GPU has the number on the next line.
double unibench_seconds(const TextLine& line, LineScanner& lines) {
  const std::size_t colon =
      line.text.starts_with(other_device_label) ? line.text.rfind("):") + 1 : line.text.find(':');
  std::string_view number = trim(line.text.substr(colon + 1));
  if (number.empty()) {
    const TextLine below = lines.next().value_or(line);
    return below.fixed_number_from(below.text, 6);
  }
  if (!number.ends_with('s') && has_text(line.text, "Runtime")) {
    throw line.error("the time does not end in s; the file may be cut off");
  }
  if (number.ends_with('s')) number.remove_suffix(1);
  return line.number_from(trim(number));
}

std::vector<UnibenchProgram> unibench_programs(std::string_view text) {
  std::vector<UnibenchProgram> programs(1);
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if (const auto title = unibench_title(line->text)) {
      if (!programs.back().seconds.empty() || line->text.starts_with("Running"))
        programs.emplace_back();
      if (programs.back().name.empty()) programs.back().name = *title;
    } else if (is_unibench_time(line->text)) {
      const std::string variant = lower_case(words_of(line->text).front());
      if (programs.back().seconds.contains(variant)) programs.push_back({programs.back().name});
      if (variant == "device") {
        const std::string_view labelled = line->text.substr(0, line->text.rfind("):"));
        programs.back().device = labelled.substr(other_device_label.size());
      }
      programs.back().seconds[variant] = unibench_seconds(*line, lines);
    } else if (line->text.starts_with("setting device")) {
      if (!programs.back().seconds.empty()) programs.emplace_back();
      programs.back().device = text_after(line->text, "with name").value_or("");
    } else if (has_text(line->text, "Threshold of") || line->text.starts_with("Number of misses")) {
      std::optional<double>& count = programs.back().mismatches;
      count = count.value_or(0) + line->number_from(text_after(line->text, ":").value_or(""));
    }
  }
  return programs;
}

Result unibench_result(const UnibenchProgram& program, const std::string& variant) {
  Result result{{program.name.empty() ? "unibench" : program.name, {}, "unibench", variant}};
  if (variant != "cpu") result.device = program.device;
  if (variant != "cpu" && program.mismatches.value_or(0) > 0) {
    result.status = Status::wrong;
    result.verified = false;
    result.message =
        fmt::format("outputs that differ from the CPU's: {:.0f}", program.mismatches.value_or(0));
  } else {
    result.metrics.push_back(metric_of_samples({}, {program.seconds.at(variant)}));
    if (variant != "cpu" && !program.mismatches) {
      result.doubts.push_back({"the output ends without its count of mismatches"});
    }
  }
  return result;
}

bool is_unibench(std::string_view text) {
  return first_line_that(text, is_unibench_time).has_value();
}

// Each program gives the variants `cpu`, and `gpu` or `device`, which is wrong if outputs did not
// match.
Run run_from_unibench(std::string_view text) {
  Run run;
  for (const UnibenchProgram& program : unibench_programs(text)) {
    for (const auto& [variant, seconds] : program.seconds) {
      run.results.push_back(unibench_result(program, variant));
    }
    if (program.seconds.empty() && !program.name.empty()) {
      run.results.push_back({.id = {program.name, {}, "unibench", "gpu"},
                             .status = Status::failed,
                             .message = "it printed no time"});
    }
  }
  return run;
}

}  // namespace

KnownFormats unibench_formats() {
  return {text_format<run_from_unibench>("unibench", is_unibench)};
}

}  // namespace paceline
