// The cases of a request with their programs built: all that measuring needs.
#pragma once

#include "kinds/build_context.hpp"

namespace paceline {

struct Workload {
  std::vector<Program> programs;
  std::vector<Task> tasks;
  std::vector<std::optional<double>> margins;            // of each task, where a manifest sets one
  std::map<std::string, std::size_t> file_name_lengths;  // by benchmark, where it has one
  std::vector<Result> failures;                          // cases that cannot be measured
  Settings toolchain;
  std::string revision;  // of a manifest's project, if there is just one
  std::set<std::string> reached_settings;
  UseLocks use_locks;  // keep its programs as they are
};

// A back end that does not work here is left out with a note, unless it was asked for by name: then
// its cases are failures.
Workload prepare_workload(const Request& request, Context& context);

// A workload for each, of the sources as they are at this moment. Throws UserError if those change
// before they are built, or if a setting reaches no case.
std::vector<Workload> prepare_workloads(const std::vector<Request>& requests, Context& context,
                                        Purpose purpose = Purpose::measuring);

// A plan with the request's seed and limits, and nothing to measure yet.
Plan empty_plan(const Request& request, Context& context);

// The same with its tasks.
Plan plan_of(const Workload& workload, const Request& request, Context& context);

// For `event::Prepared`.
std::vector<CaseId> cases_of(const Plan& plan);

}  // namespace paceline
