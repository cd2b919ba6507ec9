// Reads the .pts files of BrookGPU's timing program.
#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "import/readers.hpp"

namespace paceline {
namespace {

// usecs MFLOPS MFLOPs runs (* RunK2D length Rruns operations upload download *)
Result brook_result(const TextLine& line) {
  const Words words = words_of(line.text);
  if (words.size() != 12 || words[4] != "(*" || words[11] != "*)") {
    throw line.error("expected four numbers and a comment of six words; the file may be cut off");
  }
  const auto number = [&](std::size_t index) { return line.number_from(words[index]); };
  Result result{{std::string(words[5]),
                 {{"length", value_of_text(words[6])}, {"runs", value_of_text(words[3])}},
                 "brook"}};
  // A stream is length × length vectors of four floats.
  result.flops = 4 * number(6) * number(6) * number(3) * number(8);
  result.metrics = {metric_in("us", number(0)), metric_in("MFLOPS", number(1))};
  // The upload is a difference of two means, and so can come out below zero.
  if (number(9) > 0) result.metrics.push_back(metric_in("us", number(9), "upload"));
  result.metrics.push_back(metric_in("us", number(10), "download"));
  return result;
}

// The rows of one length share a check.
void finish_brook_length(std::vector<Result>& rows, std::string& mismatch, Run& run) {
  for (Result& row : rows) {
    if (!mismatch.empty()) mark_wrong(row, mismatch);
    run.results.push_back(std::move(row));
  }
  rows.clear();
  mismatch.clear();
}

bool is_brook_points(std::string_view text) {
  return has_text(text, "(* RunK2D") || has_text(text, "(* RunK1D");
}

// `time` covers one upload, all `runs` of the kernel and one download.
Run run_from_brook_points(std::string_view text) {
  Run run;
  std::vector<Result> rows;
  std::string mismatch;
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if (line->text.starts_with("(* Mismatch")) {
      mismatch = line->text;
    } else if (line->text.starts_with("(*")) {
      if (has_text(line->text, ": length")) finish_brook_length(rows, mismatch, run);
    } else if (has_text(line->text, "(* RunK") || finite_number(words_of(line->text)[0])) {
      rows.push_back(brook_result(*line));
    }
  }
  finish_brook_length(rows, mismatch, run);
  return run;
}

}  // namespace

KnownFormats brook_formats() {
  return {text_format<run_from_brook_points>("brook", is_brook_points)};
}

}  // namespace paceline
