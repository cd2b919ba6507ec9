// `paceline bisect`: finds the commit that made a case slower, by paired verdicts.
#pragma once

#include "pipeline/pair/pairing.hpp"

namespace paceline {

struct BisectRequest {
  std::string good;
  std::string bad;
  std::string repository;  // with `build_command`: a compiler's or a runtime's, not the benchmark's
  std::string build_command;
};

struct BisectOutcome {
  std::string conclusion;  // some lines of text
  Comparison comparison;   // the culprit against its parent; BAD against GOOD if there is none
};

// Nothing is stored.
BisectOutcome bisect(const BisectRequest& what, const Request& request, const Judging& judging,
                     Context& context);

}  // namespace paceline
