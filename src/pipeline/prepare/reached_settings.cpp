#include "pipeline/prepare/reached_settings.hpp"

#include <algorithm>
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "request/options.hpp"

namespace paceline {
namespace {

// Of those that are refused where they would have no effect.
std::vector<const Option*> given_settings(Request request) {
  if (is_working_tree(request.rev)) request.rev.clear();
  std::vector<const Option*> given;
  for (const Option& option : all_options()) {
    if (option.applies_to != nullptr && option.is_set_in(request)) given.push_back(&option);
  }
  return given;
}

}  // namespace

std::set<std::string> settings_reaching(const Selection& selection, const Request& request) {
  std::set<std::string> reached = selection.listing->reached_settings;
  for (const CaseGroup& group : selection.groups) {
    const Benchmark& benchmark = *group.benchmark;
    reached.merge(benchmark.kind->settings_reaching(group, request));
    if (!benchmark.is_built_in) reached.insert("rev");
    if (group.implementation->has_threads && !benchmark.info.params.contains(threads_param))
      reached.insert("threads");
  }
  return reached;
}

void refuse_idle_settings(const std::vector<Request>& requests,
                          const std::vector<Workload>& workloads) {
  // What failed to build may be what a setting was meant for.
  const auto has_failure = [](const Workload& workload) {
    return std::ranges::count(workload.failures, Status::failed, &Result::status) > 0;
  };
  if (std::ranges::any_of(workloads, has_failure)) return;

  std::set<const Option*> reached;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    for (const Option* option : given_settings(requests[i])) {
      if (workloads[i].reached_settings.contains(option->setting())) reached.insert(option);
    }
  }
  for (const Request& request : requests) {
    for (const Option* option : given_settings(request)) {
      if (reached.contains(option)) continue;
      throw UserError("the setting `{}` has no effect on {}; leave it out. It applies to {}",
                      option->setting(), join(request.whats, " "), option->applies_to);
    }
  }
}

}  // namespace paceline
