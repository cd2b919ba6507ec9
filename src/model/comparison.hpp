// Verdicts on the cases of two sides, whether measured in pairs or taken from stored runs.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/played_round.hpp"
#include "model/run.hpp"

namespace paceline {

inline constexpr double default_margin = 0.02;

enum class Verdict { slower, faster, same, unresolved, added, removed, failed };

// What a verdict's values and ratio are of. The mean is taken where rare slow calls decide.
enum class Statistic { median, mean, best_process };

struct CaseVerdict {
  CaseId id;  // the new side's, or the base side's if only that has the case
  std::string machine = local_machine;
  std::string metric = "time";
  std::string unit = "s";
  double base = no_value;
  double next = no_value;  // "new" in files
  Verdict verdict = Verdict::unresolved;
  double ratio = no_value;  // new cost over base cost: above 1 is worse
  double low = no_value;    // an end of the interval; no_value where there is no bound
  double high = no_value;
  std::int64_t rounds = 0;
  std::string note;                  // "uneven", a side's flag, or why there is no verdict
  double seconds = no_value;         // measuring time spent on the case
  double seconds_needed = no_value;  // when unresolved: how much more would probably decide it
  std::string base_command;          // shell lines that repeat each side
  std::string next_command;
  std::string node;        // of a cluster
  std::int64_t calls = 0;  // that the verdict rests on, on the side with fewer; 0 if unknown
  Statistic statistic = Statistic::median;
  // Of stored runs whose scatter is not known well: the change that was too small to be called.
  double allowance = 0;
  // Of an unresolved case, for --resume. A verdict that is not final has only the last of them.
  std::vector<PlayedRound> played;
};

struct Side {
  std::string label;
  Settings settings;
};

struct Comparison {
  Provenance about;
  bool paired = false;
  double margin = default_margin;
  Side base;
  Side next;  // "new" in files
  std::vector<CaseVerdict> cases;
  std::vector<std::string> warnings;

  // Over the cases that have a ratio; no_value if none has.
  double geomean() const;
  std::size_t count(Verdict verdict) const;
};

// What the store and result files hold.
using Record = std::variant<Run, Comparison>;

inline Provenance& provenance_of(Record& record) {
  return std::visit([](auto& held) -> Provenance& { return held.about; }, record);
}

const char* to_string(Verdict verdict);
const char* to_string(Statistic statistic);

// For a case whose mean has changed in another way than its median.
std::string slow_calls_note(double median_ratio, double mean_ratio);

}  // namespace paceline
