#include "output/tables/comparison_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "analysis/unpaired_test.hpp"
#include "model/grouping.hpp"
#include "output/tables/detail_tables.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/run_grid.hpp"
#include "output/tables/run_notes.hpp"

namespace paceline {
namespace {

constexpr std::array verdict_order{Verdict::slower,     Verdict::faster, Verdict::failed,
                                   Verdict::unresolved, Verdict::added,  Verdict::removed,
                                   Verdict::same};

// The address keeps equal cases in their order.
std::tuple<bool, std::ptrdiff_t, double, const CaseVerdict*> verdict_rank(const CaseVerdict* each) {
  return {!has_changed(*each),
          std::ranges::find(verdict_order, each->verdict) - verdict_order.begin(),
          std::isnan(each->ratio) ? HUGE_VAL : -each->ratio, each};
}

std::string interval_text(const CaseVerdict& each) {
  const bool has_low = std::isfinite(each.low) && each.low > 0;
  const bool has_high = std::isfinite(each.high);
  if (has_low && has_high) return format_change(each.low) + " to " + format_change(each.high);
  if (has_low) return "above " + format_change(each.low);
  return has_high ? "below " + format_change(each.high) : "";
}

std::string calls_text(std::int64_t calls) {
  const auto count = static_cast<double>(calls);
  if (count >= 1e10) return fmt::format("{:.0f}G", count / 1e9);
  if (count >= 1e7) return fmt::format("{:.0f}M", count / 1e6);
  return count >= 1e4 ? fmt::format("{:.0f}k", count / 1e3) : std::to_string(calls);
}

std::string verdict_note(const CaseVerdict& each) {
  const bool is_zero = each.unit == "s" && (each.base == 0 || each.next == 0);
  const bool needs_time = each.verdict == Verdict::unresolved && each.seconds_needed > 0 &&
                          std::isfinite(each.seconds_needed);
  return join_present(
      {is_zero && each.note.empty() ? "below the clock's resolution" : each.note,
       each.is_at_launch_floor ? "equal times cannot show that the kernels are the same" : "",
       needs_time ? "probably needs " + format_seconds(each.seconds_needed) + " more" : ""},
      "; ");
}

TextRow verdict_row(const CaseVerdict& each, const CaseNamer& namer) {
  const auto quantity = [&](double value) {
    return std::isfinite(value) ? printable(format_quantity(value, each.unit)) : "";
  };
  const Colour colour = verdict_colour(each.verdict);
  const bool failed = each.verdict == Verdict::failed;
  return {{printable(namer(each)), failed ? "FAILED" : to_string(each.verdict), quantity(each.base),
           quantity(each.next), std::isfinite(each.ratio) ? format_change(each.ratio) : "",
           interval_text(each), each.rounds > 0 ? std::to_string(each.rounds) : "",
           each.calls > 0 ? calls_text(each.calls) : ""},
          each.less_accurate && colour != Colour::red ? Colour::yellow : colour,
          verdict_note(each)};
}

std::string verdict_counts(const Comparison& comparison, bool with_same) {
  Strings parts;
  for (const Verdict verdict : verdict_order) {
    const std::size_t count = comparison.count(verdict);
    if (count == 0 || (verdict == Verdict::same && !with_same)) continue;
    parts.push_back(fmt::format("{} {}", count, to_string(verdict)));
  }
  const std::size_t less_accurate = comparison.count_less_accurate();
  return join_present(
      {join(parts), less_accurate > 0 ? fmt::format("{} less accurate", less_accurate) : ""}, "; ");
}

// Once for all the cases, since every case of a first comparison has it.
std::string allowance_text(const Comparison& comparison) {
  std::set<double> allowances;
  for (const CaseVerdict& each : comparison.cases) {
    if (each.allowance > 0) allowances.insert(100 * each.allowance);
  }
  if (allowances.empty()) return "";
  return fmt::format(
      " It is not known how much these cases vary from run to run, so a change of under {:g}% is "
      "unresolved. To decide, use paceline ab, save {} runs under one name, or give --margin.",
      fmt::join(allowances, "% or "), least_history);
}

}  // namespace

CaseNamer::CaseNamer(const std::vector<CaseVerdict>& cases) {
  for (const CaseVerdict& each : cases) {
    with_machine_ = with_machine_ || each.machine != cases.front().machine;
    with_column_ = with_column_ || is_native_backend(each.id.backend) ||
                   each.id.column() != cases.front().id.column();
  }
}

std::string CaseNamer::operator()(const CaseVerdict& verdict) const {
  std::string name = with_column_ ? verdict.id.name() : verdict.id.row();
  if (with_machine_) name += "@" + verdict.machine;
  if (verdict.metric != "time") name += " (" + verdict.metric + ")";
  return name;
}

bool has_changed(const CaseVerdict& verdict) {
  return verdict.verdict == Verdict::slower || verdict.verdict == Verdict::faster ||
         verdict.verdict == Verdict::failed || verdict.less_accurate;
}

Colour verdict_colour(Verdict verdict) {
  if (verdict == Verdict::slower || verdict == Verdict::failed) return Colour::red;
  if (verdict == Verdict::faster) return Colour::green;
  return verdict == Verdict::unresolved ? Colour::yellow : Colour::none;
}

std::vector<TextColumn> verdict_columns() {
  return {{.heading = "case", .keep_whole = true},
          {"verdict"},
          {"base", true},
          {"new", true},
          {"change", true},
          {"interval", true},
          {"rounds", true},
          {"calls", true}};
}

std::vector<const CaseVerdict*> verdicts_in_order(const Comparison& comparison) {
  std::vector<const CaseVerdict*> ordered = pointers_to(comparison.cases);
  std::ranges::sort(ordered, {}, verdict_rank);
  return ordered;
}

std::vector<TextRow> verdict_rows(const Comparison& comparison) {
  const std::vector<const CaseVerdict*> ordered = verdicts_in_order(comparison);
  const CaseNamer namer(comparison.cases);
  std::vector<TextRow> rows;
  rows.reserve(ordered.size());
  for (const CaseVerdict* each : ordered) rows.push_back(verdict_row(*each, namer));
  return rows;
}

std::string comparison_headline(const Comparison& comparison) {
  if (comparison.cases.empty()) return "No cases";
  std::string counts = verdict_counts(comparison, false);
  if (!counts.empty()) return counts;
  return comparison.about.complete ? "No change" : "No change so far";
}

std::string comparison_sides(const Comparison& comparison) {
  const auto label = [](const Side& side, const char* otherwise) {
    return side.label.empty() ? otherwise : side.label;
  };
  return fmt::format("{} against {}{}", label(comparison.next, "new"),
                     label(comparison.base, "base"), comparison.paired ? "" : ", unpaired");
}

std::string comparison_totals(const Comparison& comparison) {
  const double geomean = comparison.geomean();
  const std::string counts = join_present(
      {counted(comparison.cases.size(), "case"), verdict_counts(comparison, true)}, ": ");
  return std::isfinite(geomean) ? counts + "; geometric mean " + format_change(geomean) : counts;
}

std::string comparison_method(const Comparison& comparison) {
  const bool all_times = std::ranges::all_of(
      comparison.cases, [](const CaseVerdict& each) { return each.unit == "s"; });
  const bool has_best =
      std::ranges::count(comparison.cases, Statistic::best_process, &CaseVerdict::statistic) > 0;
  return fmt::format("{}{} The margin is {:g}%.{}{}",
                     comparison.paired
                         ? "Measured in pairs, with 90% intervals."
                         : "Unpaired: the sides ran at different times, so a change in the machine "
                           "looks like a change in the code. paceline ab pairs them.",
                     has_best ? " Base and new are the medians of each run's best process." : "",
                     100 * comparison.margin, all_times ? "" : " A change is in cost: + is worse.",
                     allowance_text(comparison));
}

Strings comparison_warnings(const Comparison& comparison) {
  Strings warnings;
  for (const std::string& each : comparison.warnings) warnings.push_back("Warning: " + each);
  if (!comparison.about.complete) warnings.push_back(incomplete_note(comparison.about));
  return warnings;
}

std::string terminal_table(const Comparison& comparison, Style style, const TableOptions& options) {
  std::string text = paragraph("", printable(comparison_sides(comparison)), style, Colour::bold);
  for (const std::string& warning : comparison_warnings(comparison)) {
    text += paragraph("", printable(warning), style, Colour::yellow);
  }
  if (!comparison.cases.empty()) {
    text += "\n" + render_text_rows(verdict_columns(), verdict_rows(comparison), style) + "\n";
  }
  if (options.details) {
    for (const FindingsTable& table : detail_tables(comparison))
      text += terminal_findings(table, style);
  }
  text += paragraph("", comparison_totals(comparison), style, Colour::bold);
  text += paragraph("", comparison_method(comparison), style, Colour::dim);
  return text;
}

}  // namespace paceline
