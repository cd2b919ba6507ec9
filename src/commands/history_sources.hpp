// Gathers runs from the store or from files, and finds their steps.
#pragma once

#include "analysis/history.hpp"
#include "request/context.hpp"

namespace paceline {

struct HistoryRequest {
  Strings sources;  // saved names, result files and folders of them; empty for every name
  Strings filters;
  Strings excludes;
  double margin = 0.02;
  std::string repository;  // the address for links, in place of the runs' own
};

// It has no cases if no source is named and nothing is saved.
History gather_history(const HistoryRequest& request, Context& context);

}  // namespace paceline
