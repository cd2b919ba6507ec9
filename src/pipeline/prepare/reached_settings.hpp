// A setting that reaches none of a command's cases is refused, since its results would seem to be
// of that setting.
#pragma once

#include "pipeline/prepare/workload.hpp"
#include "pipeline/resolve/selection.hpp"

namespace paceline {

// The names of the settings that have an effect on some case of the selection.
std::set<std::string> settings_reaching(const Selection& selection, const Request& request);

// With a workload for each request. Throws UserError.
void refuse_idle_settings(const std::vector<Request>& requests,
                          const std::vector<Workload>& workloads);

}  // namespace paceline
