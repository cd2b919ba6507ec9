// Mutation testing for --audit: spoils a kernel that has passed, and expects the checks to notice.
#pragma once

#include "check/verifier.hpp"

namespace paceline::detail {

// Both give the number of spoilings, all of which were caught, or throw with the first that was
// not.

// Spoils the outputs of a call on the declared inputs.
long audit_outputs(Verifier& verifier);

// Gives the kernel each kind of bug in turn, and validates it again.
long audit_mutations(Verifier& verifier);

}  // namespace paceline::detail
