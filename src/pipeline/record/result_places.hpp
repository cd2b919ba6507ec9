// Keeps one result for each case of a machine in a run: a later one takes the earlier one's place.
#pragma once

#include <unordered_map>

#include "model/run.hpp"

namespace paceline {

class ResultPlaces {
 public:
  // The run may hold results already, and may gain other machines'.
  ResultPlaces(Run& run, const std::string& machine) : run_(&run) {
    for (std::size_t place = 0; place < run.results.size(); ++place) {
      if (run.results[place].machine == machine) places_[run.results[place].id.name()] = place;
    }
  }

  bool has(const CaseId& id) const { return places_.contains(id.name()); }

  Result& put(const Result& result) {
    const auto [place, is_new] = places_.try_emplace(result.id.name(), run_->results.size());
    if (is_new) run_->results.emplace_back();
    return run_->results[place->second] = result;
  }

 private:
  Run* run_;
  std::unordered_map<std::string, std::size_t> places_;  // by name
};

}  // namespace paceline
