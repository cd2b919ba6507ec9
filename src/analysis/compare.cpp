#include "analysis/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/matching.hpp"
#include "analysis/unpaired_evidence.hpp"
#include "analysis/unpaired_test.hpp"
#include "model/error.hpp"
#include "model/metric_choice.hpp"
#include "model/result.hpp"
#include "model/text.hpp"
#include "model/thread_scaling.hpp"
#include "model/units.hpp"
#include "stats/accuracy.hpp"
#include "stats/mean_test.hpp"

namespace paceline {
namespace {

void require_known_metric(const Run& base, const Run& next, const std::string& wanted) {
  if (wanted.empty()) return;
  std::set<std::string> known;
  for (const Run* run : {&base, &next}) {
    for (const Result& result : run->results) {
      if (result.metric(wanted)) return;
      for (const Metric& metric : result.metrics) known.insert(metric.name);
    }
  }
  if (known.empty()) return;  // nothing was measured, and the cases will say why
  throw UserError(R"(no case has a metric "{}"; there are {})", wanted,
                  join({known.begin(), known.end()}));
}

// The new side's main metric if the base has it too, and otherwise the base's.
std::string main_metric_name(const MatchedCase& matched) {
  std::string name;
  for (const Repetitions* side : {&matched.next, &matched.base}) {
    const auto measured =
        std::ranges::find_if(*side, [](const Result* result) { return !result->metrics.empty(); });
    if (measured == side->end()) continue;
    name = (*measured)->metrics.front().name;
    const auto has_it = [&](const Result* result) { return result->metric(name) != nullptr; };
    if (std::ranges::any_of(matched.base, has_it)) break;
  }
  return name.empty() ? Metric{}.name : name;
}

void add_note(CaseVerdict& judged, const std::string& note) {
  judged.note += judged.note.empty() ? note : "; " + note;
}

// Says why a side has no value, or why to doubt the one that it has.
void note_side(CaseVerdict& judged, std::string_view side, const Repetitions& repetitions) {
  std::set<std::string> remarks;
  for (const Result* result : repetitions) {
    for (const Doubt& doubt : result->doubts) remarks.insert(doubt.text);
    if (result->status != Status::ok) {
      const std::string status = to_string(result->status);
      remarks.insert(result->message.empty() ? status : status + ": " + result->message);
    } else if (!result->metric(judged.metric)) {
      remarks.insert(fmt::format(R"(no metric "{}")", judged.metric));
    }
  }
  if (repetitions.empty()) add_note(judged, fmt::format("not in the {} run", side));
  for (const std::string& remark : remarks) add_note(judged, fmt::format("{}: {}", side, remark));
}

bool has_doubt(const Repetitions& side, Doubt::Code code) {
  return std::ranges::any_of(side, [&](const Result* result) { return result->has_doubt(code); });
}

// The verdict on a case that cannot be compared, whatever its values; empty if it can.
std::optional<Verdict> verdict_without_values(const MatchedCase& matched, bool base_has_metric,
                                              bool next_has_metric) {
  if (matched.next.empty()) return Verdict::removed;
  if (std::ranges::any_of(matched.base, &Result::is_failure) ||
      std::ranges::any_of(matched.next, &Result::is_failure)) {
    return Verdict::failed;
  }
  if (base_has_metric && next_has_metric) return {};
  if (base_has_metric) return Verdict::removed;
  return next_has_metric || matched.base.empty() ? Verdict::added : Verdict::unresolved;
}

// With a direction, they are those of the best processes.
std::vector<double> earlier_values(const MatchedCase& matched, const Metric& base,
                                   std::optional<Better> better) {
  std::vector<double> values;
  for (const Repetitions& earlier : matched.history) {
    const auto metric = pooled_metric(earlier, base.name);
    if (!metric) continue;
    const double value =
        (better ? best_process(*metric, *better).value_or(no_value) : metric->value) *
        conversion_factor(metric->unit, base.unit).value_or(no_value);
    if (is_measurable(value)) values.push_back(value);
  }
  return values;
}

std::int64_t calls_behind(const Repetitions& repetitions, const std::string& name) {
  std::int64_t calls = 0;
  for (const Result* result : repetitions) {
    if (const Metric* metric = result->metric(name)) {
      calls += std::max<std::int64_t>(std::ssize(metric->samples), 1) *
               std::max<std::int64_t>(result->batch, 1);
    }
  }
  return calls;
}

// One metric of a case on both sides, once they are known to be comparable.
struct MetricPair {
  const Metric& base;
  const Metric& next;
  Better better;
  double scale;  // brings the base to the new side's unit, and to its way of counting threads
  double ratio;  // of the medians, as costs
};

// The mean has no history, and a busy machine makes slow calls too. So it takes a large change.
void judge_slow_calls(CaseVerdict& judged, const MatchedCase& matched, const MetricPair& pair,
                      const TestDesign& design) {
  const SlowCalls slow = compare_slow_calls(pair.base, pair.next, pair.better);
  const double ratio = pair.ratio * slow.excess;
  const double least = 1 + std::max(design.margin, least_mean_change);
  if (judged.verdict == Verdict::slower || !(slow.excess > least) || ratio < 1) return;
  add_note(judged, slow_calls_note(pair.ratio, ratio));
  judged.verdict = Verdict::unresolved;
  if (std::min(ratio, slow.excess) < std::max(least, 1.5) ||
      slow.chance > 1 / design.goal(mean_slower_share) ||
      has_doubt(matched.next, Doubt::Code::crowded)) {
    return;
  }
  judged.verdict = Verdict::slower;
  judged.statistic = Statistic::mean;
  judged.base = slow.base_mean * pair.scale;
  judged.next = slow.next_mean;
  judged.ratio = ratio;
  judged.low = judged.high = no_value;
}

Better direction_of(const Metric& base, const Metric& next, const MetricChoice& choice) {
  const Better better = choice.better_of(base, next);
  if (better == Better::unknown && base.better == Better::unknown)
    throw UserError("{}", unknown_direction_text(next.name));
  return better;
}

void judge_typical_call(CaseVerdict& judged, const MatchedCase& matched, const MetricPair& pair,
                        UnpairedTest& test) {
  const auto& [base, next, better, scale, ratio] = pair;
  const auto sides = [&](double change) {
    return change < 1 ? std::tie(matched.next, matched.base) : std::tie(matched.base, matched.next);
  };
  UnpairedFinding found;
  if (const auto processes = compare_processes(base, next, better, scale)) {
    const auto has_device_clock = [](const Repetitions& side) {
      return side.front()->clock == "device";
    };
    // Values that never differ are counts or a model's, whatever their unit.
    const bool follows_clock = involves_time(next.unit) && processes->disturbance > 1;
    const double slow_core =
        follows_clock ? std::apply(slow_core_factor, sides(processes->ratio)) : 1;
    found = test.judge_processes(*processes, slow_core,
                                 has_device_clock(matched.base) && has_device_clock(matched.next),
                                 RunScatter(earlier_values(matched, base, better)));
    judged.statistic = Statistic::best_process;
    judged.base = processes->base;
    judged.next = processes->next;
    if (found.verdict == Verdict::unresolved && slow_core > 1) {
      add_note(judged, fmt::format("the machine was {:.0f}% slower in the {} run",
                                   100 * (slow_core - 1), processes->ratio < 1 ? "base" : "new"));
    } else if (found.verdict == Verdict::unresolved &&
               processes->disturbance > 1 + least_mean_change) {
      add_note(judged, fmt::format("the processes of a run differ by {:.0f}%",
                                   100 * (processes->disturbance - 1)));
    }
  } else {
    const double waiting = next.name == "time" ? std::apply(waiting_factor, sides(ratio)) : 1;
    found = test.judge_medians(ratio, waiting, sampling_uncertainty(base, next),
                               RunScatter(earlier_values(matched, base, std::nullopt)));
    if (found.verdict == Verdict::unresolved && waiting > 1 + least_mean_change) {
      add_note(judged,
               "the slower run may have waited for a core; --metric cpu_time leaves that out");
    }
  }
  judged.verdict = found.verdict;
  judged.ratio = found.ratio;
  judged.low = found.low;
  judged.high = found.high;
  if (found.verdict == Verdict::unresolved &&
      std::max(found.ratio, 1 / found.ratio) < 1 + found.allowance)
    judged.allowance = found.allowance;
}

void judge_values(CaseVerdict& judged, const MatchedCase& matched, const Metric& base,
                  const Metric& next, const MetricChoice& choice, UnpairedTest& test) {
  if (!conversion_factor(base.unit, next.unit)) {
    judged.verdict = Verdict::failed;
    add_note(judged, fmt::format(R"("{}" cannot be converted to "{}")", base.unit, next.unit));
    return;
  }
  const Better better = direction_of(base, next, choice);
  if (better == Better::unknown) {
    judged.verdict = Verdict::failed;
    add_note(judged, "the runs disagree on whether higher or lower is better");
    return;
  }
  const double ratio = as_cost(judged.next / judged.base, better);
  if (!is_measurable(judged.base) || !is_measurable(ratio)) {
    add_note(judged, involves_time(next.unit) ? "below the clock's resolution"
                                              : "a ratio needs two values above zero");
    return;
  }
  const MetricPair pair{base, next, better, judged.base / base.value, ratio};
  judge_typical_call(judged, matched, pair, test);
  judge_slow_calls(judged, matched, pair, test.design());
  // Another process's work on a GPU can add any amount of time.
  if (involves_time(next.unit) &&
      has_doubt(judged.ratio < 1 ? matched.base : matched.next, Doubt::Code::shared_gpu))
    judged.verdict = Verdict::unresolved;
  if (next.name == "time" && (has_doubt(matched.base, Doubt::Code::launch_floor) ||
                              has_doubt(matched.next, Doubt::Code::launch_floor)))
    judged.withhold_same();
  judged.calls =
      std::min(calls_behind(matched.base, base.name), calls_behind(matched.next, next.name));
}

// Where a side has several results, the new side must be less accurate in every pairing.
void judge_accuracy(CaseVerdict& judged, const MatchedCase& matched) {
  std::optional<AccuracyLoss> loss;
  for (const Result* base : matched.base) {
    for (const Result* next : matched.next) {
      if (base->details.errors.empty() || next->details.errors.empty()) continue;
      loss = find_accuracy_loss(base->details.errors, next->details.errors);
      if (!loss) return;
    }
  }
  judged.less_accurate = loss;
  if (loss) add_note(judged, accuracy_note(*loss));
}

CaseVerdict judge_case(const MatchedCase& matched, const MetricChoice& choice, UnpairedTest& test) {
  const Result& named = *(matched.next.empty() ? matched.base : matched.next).front();
  CaseVerdict judged{.id = named.id, .machine = named.machine};
  judged.metric = choice.name.empty() ? main_metric_name(matched) : choice.name;
  if (!matched.base.empty()) {
    judged.base_command = matched.base.front()->command;
    judged.base_details = matched.base.front()->details;
  }
  if (!matched.next.empty()) {
    judged.next_command = matched.next.front()->command;
    judged.next_details = matched.next.front()->details;
  }
  if (matched.mask == MaskMatch::refused) {
    add_note(judged,
             "its mask may hide another value in the base run; select the same cases in both runs");
  } else {
    note_side(judged, "base", matched.base);
  }
  note_side(judged, "new", matched.next);
  if (matched.mask == MaskMatch::assumed)
    add_note(judged, "its masked value is not stored, and may differ between the runs");

  const auto base = pooled_metric(matched.base, judged.metric);
  const auto next = pooled_metric(matched.next, judged.metric);
  if (next) {
    judged.unit = next->unit;
    judged.next = next->value;
  }
  if (base) {
    if (!next) judged.unit = base->unit;
    judged.base = base->value * conversion_factor(base->unit, judged.unit).value_or(no_value);
  }

  if (const auto verdict = verdict_without_values(matched, base.has_value(), next.has_value())) {
    judged.verdict = *verdict;
    return judged;
  }
  judge_accuracy(judged, matched);
  const ThreadScaling scaling =
      thread_scaling(*matched.base.front(), *matched.next.front(), judged.metric);
  if (!scaling.note.empty()) add_note(judged, scaling.note);
  if (!scaling.factor) return judged;
  judged.base *= *scaling.factor;
  judge_values(judged, matched, *base, *next, choice, test);
  return judged;
}

}  // namespace

Comparison compare_runs(const Run& base, const Run& next, const CompareOptions& options) {
  const MetricChoice choice(options.metric);
  require_known_metric(base, next, choice.name);
  const Matching matching = match_cases(base, next, options.history);

  Comparison comparison{.about = next.about,
                        .paired = false,
                        .margin = options.margin.value_or(default_margin),
                        .base = {options.base_label, matching.base_settings},
                        .next = {options.next_label, matching.next_settings},
                        .warnings = differing_circumstances(base.about, next.about, matching)};
  comparison.about.name.clear();
  comparison.about.machines.insert(base.about.machines.begin(), base.about.machines.end());

  const auto on_both_sides = std::ranges::count_if(matching.cases, [](const MatchedCase& each) {
    return !each.base.empty() && !each.next.empty();
  });
  if (on_both_sides == 0) comparison.warnings.emplace_back("the runs have no case in common");

  UnpairedTest test({.margin = comparison.margin, .cases = on_both_sides},
                    options.margin.has_value());
  const auto judge_all = [&] {
    comparison.cases.clear();
    for (const MatchedCase& matched : matching.cases)
      comparison.cases.push_back(judge_case(matched, choice, test));
  };
  comparison.cases.reserve(matching.cases.size());
  judge_all();
  std::vector<double> ratios;
  for (const CaseVerdict& each : comparison.cases) {
    if (each.statistic != Statistic::best_process && is_measurable(each.ratio))
      ratios.push_back(each.ratio);
  }
  // Which ratios count as evidence depends on the verdicts, so it takes a first pass to find them.
  if (test.finds_machine_unsteady(ratios)) judge_all();
  return comparison;
}

}  // namespace paceline
