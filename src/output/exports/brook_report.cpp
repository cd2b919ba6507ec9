// A transfer study as the rows of BrookGPU's .pts files.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/transfer_study.hpp"
#include "model/error.hpp"
#include "output/exports/writers.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

TransferStudy only_study(const std::vector<Record>& records) {
  std::vector<TransferStudy> studies;
  for (const Run* run : runs_among(records))
    std::ranges::move(transfer_studies(*run), std::back_inserter(studies));
  if (studies.size() == 1) return studies.front();
  if (studies.empty()) {
    throw UserError("the pts format needs timed cases of `paceline run transfer`, without --once");
  }
  Strings columns;
  for (const TransferStudy& study : studies) columns.push_back(printable(study.column));
  throw UserError(
      "the pts format holds one back end of one run, and here are {}; choose one with "
      "`paceline show RUN --filter @{}$ --format pts`",
      join(columns), columns.front());
}

double microseconds_or_zero(double seconds) {
  return std::isnan(seconds) ? 0 : 1e6 * seconds;
}

// Brook has one upload time and one download time for a length. They are those of its first row.
std::string length_block(std::span<const TransferRow> rows) {
  const TransferRow& first = rows.front();
  std::string text = fmt::format(
      "(* RunK2D: length {} *)\n(* usecs   MFLOPS   # MFLOPs   runs *)\n", first.length);
  for (const TransferRow& row : rows) {
    const double operations = row.floats() * static_cast<double>(row.runs) * row.steps;
    const double microseconds = 1e6 * row.total;
    text += fmt::format("{:8.0f} {:8.2f}   {:8.0f}   {:4}\t", microseconds,
                        operations / microseconds, operations / 1e6, row.runs);
    text +=
        fmt::format("(* RunK2D {} R{} {:.0f} {:5.2f} {:5.2f} *)\n", row.length, row.runs, row.steps,
                    microseconds_or_zero(first.upload), microseconds_or_zero(first.download));
  }
  return text + "\n";
}

}  // namespace

std::string brook_report(const std::vector<Record>& records) {
  const TransferStudy study = only_study(records);
  std::string text;
  for (auto first = study.rows.begin(); first != study.rows.end();) {
    const auto last = std::ranges::upper_bound(study.rows, first->length, {}, &TransferRow::length);
    text += length_block({first, last});
    first = last;
  }
  return text;
}

}  // namespace paceline
