// From which size a device beats the CPU, in the sweeps that a run holds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"
#include "model/text.hpp"

namespace paceline {

// The device wins at `from` and at every larger size. It does not at `not_at`, the size before.
// So `not_at` is empty if it always wins, and `from` is if it does not win at the largest size.
struct Crossing {
  std::optional<std::int64_t> not_at;
  std::optional<std::int64_t> from;

  bool operator==(const Crossing&) const = default;
};

struct BreakEven {
  CaseId id;  // the device's cases, without the parameters that are swept
  std::string machine;
  Strings swept;  // several if they are equal in every case, as an alias makes them
  Crossing resident;
  std::optional<Crossing> with_transfers;  // empty where they were not timed
};

// The rival at each size is the fastest `serial` or `omp` case on the same machine. A win needs the
// device's upper quartile below the rival's lower one. Cases that are flagged or not ok are left
// out, but the first win must also be below every sample of a flagged CPU case.
std::vector<BreakEven> find_break_evens(const Run& run);

}  // namespace paceline
