// Verdicts on the cases of two sides, whether measured in pairs or taken from stored runs.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/played_round.hpp"
#include "model/run.hpp"

namespace paceline {

inline constexpr double default_margin = 0.02;

enum class Verdict { slower, faster, same, unresolved, added, removed, failed };
constexpr auto names_of(Verdict /*any*/) {
  return std::array{"slower", "faster", "same", "unresolved", "added", "removed", "failed"};
}

// Which summary of the samples a verdict compares. It is the mean where rare slow calls decide.
enum class Statistic { median, mean, best_process };
constexpr auto names_of(Statistic /*any*/) {
  return std::array{"median", "mean", "best process"};
}

// An output whose rms error is clearly larger on the new side.
struct AccuracyLoss {
  std::string array;
  double base = 0;
  double next = 0;

  static void list_fields(auto& field) {
    field.required("array", &AccuracyLoss::array);
    field.required("base", &AccuracyLoss::base);
    field.required("new", &AccuracyLoss::next);
  }
};

struct CaseVerdict {
  CaseId id;  // the new side's, or the base side's if only that has the case
  std::string machine = local_machine;
  std::string metric = "time";
  std::string unit = "s";
  double base = no_value;
  double next = no_value;
  Verdict verdict = Verdict::unresolved;
  double ratio = no_value;  // new cost over base cost: above 1 is worse
  double low = no_value;    // an end of the interval; no_value where there is no bound
  double high = no_value;
  std::int64_t rounds = 0;
  std::string note;                  // "uneven", a side's doubt, or why there is no verdict
  double seconds = no_value;         // measuring time spent on the case
  double seconds_needed = no_value;  // when unresolved: how much more would probably decide it
  std::string base_command;          // shell lines that repeat each side
  std::string next_command;
  std::string node;        // the cluster's node that measured it
  std::int64_t calls = 0;  // timed calls, on the side that made fewer; 0 if unknown
  Statistic statistic = Statistic::median;
  // For stored runs with too short a history: changes below this fraction are left unresolved.
  double allowance = 0;
  // The rounds of an unresolved case, for --resume. An interim verdict has only the new ones.
  std::vector<PlayedRound> played;
  std::vector<std::string> logs;  // the files that `note` names, to fetch from another machine
  Details base_details;
  Details next_details;
  std::optional<AccuracyLoss> less_accurate;  // it has no part in the verdict
  bool is_at_launch_floor = false;            // so it is unresolved, and would otherwise be `same`

  // For a case whose time is mostly that of launching, where `same` would say nothing of the
  // kernel.
  void withhold_same();

  static void list_fields(auto& field) {
    field.flattened(&CaseVerdict::id);
    field.optional("machine", &CaseVerdict::machine);
    field.required("metric", &CaseVerdict::metric);
    field.required("unit", &CaseVerdict::unit);
    field.optional("base", &CaseVerdict::base);
    field.optional("new", &CaseVerdict::next);
    field.required("verdict", &CaseVerdict::verdict);
    field.optional("ratio", &CaseVerdict::ratio);
    field.optional("low", &CaseVerdict::low);
    field.optional("high", &CaseVerdict::high);
    field.optional("rounds", &CaseVerdict::rounds);
    field.optional("note", &CaseVerdict::note);
    field.optional("seconds", &CaseVerdict::seconds);
    field.optional("seconds_needed", &CaseVerdict::seconds_needed);
    field.optional("base_command", &CaseVerdict::base_command);
    field.optional("new_command", &CaseVerdict::next_command);
    field.sparse("node", &CaseVerdict::node);
    field.sparse("calls", &CaseVerdict::calls);
    field.sparse("statistic", &CaseVerdict::statistic);
    field.sparse("allowance", &CaseVerdict::allowance);
    field.sparse("played", &CaseVerdict::played);
    field.sparse("base_details", &CaseVerdict::base_details);
    field.sparse("new_details", &CaseVerdict::next_details);
    field.sparse("less_accurate", &CaseVerdict::less_accurate);
    field.sparse("at_launch_floor", &CaseVerdict::is_at_launch_floor);
    field.transient("logs", &CaseVerdict::logs);
  }
};

struct Side {
  std::string label;
  Settings settings;

  static void list_fields(auto& field) {
    field.required("label", &Side::label);
    field.optional("settings", &Side::settings);
  }
};

struct Comparison {
  Provenance about;
  bool paired = false;
  double margin = default_margin;
  Side base;
  Side next;
  std::vector<CaseVerdict> cases;
  std::vector<std::string> warnings;

  // Over the cases that have a ratio; no_value if none has.
  double geomean() const;
  std::size_t count(Verdict verdict) const;
  std::size_t count_less_accurate() const;

  // All but the cases, which are stored and written one at a time.
  static void list_fields(auto& field) {
    field.flattened(&Comparison::about);
    field.required("paired", &Comparison::paired);
    field.required("margin", &Comparison::margin);
    field.required("base", &Comparison::base);
    field.required("new", &Comparison::next);
    field.optional("warnings", &Comparison::warnings);
  }
};

// What the store and result files hold.
using Record = std::variant<Run, Comparison>;

// Of a Record, const or not.
auto& provenance_of(auto& record) {
  return std::visit([](auto& held) -> auto& { return held.about; }, record);
}

// Those of the records that are runs.
std::vector<const Run*> runs_among(const std::vector<Record>& records);

// For a case whose mean has changed in another way than its median.
std::string slow_calls_note(double median_ratio, double mean_ratio);

}  // namespace paceline
