// A batch is a short cut, which must be shown to be harmless: a sort that meets its own output, or
// a kernel that remembers its inputs, does other work in a batch than from fresh state.
#pragma once

#include "check/verifier.hpp"
#include "core/sampler.hpp"

namespace paceline::detail {

struct ChosenState {
  State state = State::batch;
  const char* note = nullptr;  // why, unless it is a batch
};

// The weakest state in which calls take as long as a first call on the declared inputs does.
// `method` has the batch and the clock. It leaves the declared inputs in place.
ChosenState choose_state(Verifier& verifier, Sampler& sampler, const Method& method);

}  // namespace paceline::detail
