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

// Nothing is stored.
event::Bisected bisect(const BisectRequest& what, const Request& request, const Judging& judging,
                       Context& context);

}  // namespace paceline
