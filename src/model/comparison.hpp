// Verdicts on the cases of two sides, whether measured in pairs or taken from stored runs.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/run.hpp"

namespace paceline {

enum class Verdict { slower, faster, same, unresolved, added, removed, failed };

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
  std::string node;  // of a cluster
};

struct Side {
  std::string label;
  Settings settings;
};

struct Comparison {
  Provenance about;
  bool paired = false;
  double margin = 0.02;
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

}  // namespace paceline
