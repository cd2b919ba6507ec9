// `paceline bisect`: finds the commit that made a case slower, by paired verdicts.
#pragma once

#include "protocol/events.hpp"
#include "request/context.hpp"
#include "request/job.hpp"

namespace paceline {

// Nothing is stored.
event::Bisected bisect(const BisectWork& what, const Request& request, const Judging& judging,
                       Context& context);

}  // namespace paceline
