// A stored run or comparison, without its cases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "model/run.hpp"

namespace paceline {

using RunId = std::int64_t;

struct RunEntry {
  RunId id = 0;
  std::string reference;  // how to name it now: baseline, baseline~2, last~3
  bool is_comparison = false;
  Provenance about;
  std::size_t cases = 0;
  std::size_t failures = 0;
};

}  // namespace paceline
