// Reads the figure that each of the nine programs of Velocity-Bench reports.
#include <algorithm>
#include <array>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "import/program_output.hpp"
#include "import/readers.hpp"

namespace paceline {
namespace {

// The figure stands on a line that has `marker`, between the words `before` and `after`.
struct VelocityProgram {
  std::string_view format;
  std::string_view name;
  std::string_view marker;
  std::string_view before;  // empty: any word or none
  std::string_view after;
  std::string_view unit;
  bool cumulative = false;  // each such line includes the ones above it
};

constexpr auto velocity_programs = std::to_array<VelocityProgram>({
    {"velocity-hashtable", "Hashtable", "million keys/second", "", "million", "M keys/sec"},
    {"velocity-bitcracker", "Bitcracker", "bitcracker - total time for whole", "calculation:", "s",
     "s"},
    {"velocity-cudasift", "CudaSift", "Avg workload time", "=", "ms", "ms"},
    {"velocity-easywave", "Easywave", "Model time =", "elapsed:", "msec", "ms", true},
    {"velocity-quicksilver", "QuickSilver", "Figure Of Merit", "Merit", "[Num", "MMS/CTT"},
    {"velocity-sobel-filter", "Sobel Filter", "sobelfilter - total time for whole",
     "calculation:", "s", "s"},
    {"velocity-dl-cifar", "dl-cifar", "dl-cifar - total time for whole", "calculation:", "s", "s"},
    {"velocity-dl-mnist", "dl-mnist", "dl-mnist - total time for whole", "calculation:", "s", "s"},
    {"velocity-svm", "svm", "Total      elapsed time", ":", "s", "s"},
});

constexpr std::string_view easywave_stdout = "previous eWave tsunami files";
constexpr const char* easywave_hint = "easyWave writes its time to easywave.log; read that file";

double velocity_figure(const VelocityProgram& program, const TextLine& line) {
  const Words words = words_of(line.text);
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const bool follows = program.before.empty() || (i > 0 && words[i - 1] == program.before);
    if (follows && words[i + 1] == program.after) return line.number_from(words[i]);
  }
  throw line.error(
      fmt::format("expected a number before \"{}\"; the file may be cut off", program.after));
}

Result velocity_case(const VelocityProgram& program) {
  return {
      {.benchmark = fmt::format("Velocity-Bench {}", program.name), .backend = "velocity-bench"}};
}

Result velocity_result(const VelocityProgram& program, std::string_view text) {
  Result result = velocity_case(program);
  if (const auto device = text_after(text, "Using SYCL device")) {
    result.device = text_after(*device, ":").value_or("");
  }
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if (has_text(line->text, program.marker)) {
      if (program.cumulative) result.metrics.clear();
      pool_sample(result, metric_in(program.unit, velocity_figure(program, *line)));
    } else if (reports_failed_check(line->text)) {
      mark_wrong(result, line->text);
    }
  }
  settle(result);
  return result;
}

bool is_velocity_bench(std::string_view text) {
  const auto is_there = [&](const auto& program) { return has_text(text, program.marker); };
  return has_text(text, easywave_stdout) || std::ranges::any_of(velocity_programs, is_there);
}

// Named as the Unified Runtime runner names them.
Run run_from_velocity_bench(std::string_view text) {
  Run run;
  for (const VelocityProgram& program : velocity_programs) {
    if (has_text(text, program.marker)) {
      run.results.push_back(velocity_result(program, text));
    } else if (program.cumulative && has_text(text, easywave_stdout)) {
      Result& result = run.results.emplace_back(velocity_case(program));
      result.status = Status::skipped;
      result.message = easywave_hint;
    }
  }
  return run;
}

}  // namespace

Strings velocity_format_names() {
  Strings names;
  for (const VelocityProgram& program : velocity_programs) names.emplace_back(program.format);
  return names;
}

Result read_velocity_output(std::string_view format, std::string_view text) {
  const VelocityProgram& program =
      *std::ranges::find(velocity_programs, format, &VelocityProgram::format);
  if (has_text(text, program.marker)) return velocity_result(program, text);
  throw UserError("it has no line with \"{}\"; {}", program.marker,
                  program.cumulative ? easywave_hint : "the program may have ended early");
}

KnownFormats velocity_bench_formats() {
  return {text_format<run_from_velocity_bench>("velocity-bench", is_velocity_bench)};
}

}  // namespace paceline
