// Runs a case of paceline's harness once under each of compute-sanitizer's memcheck, initcheck and
// racecheck. The case is given as arguments, since the tool need not pass descriptor 3 on.
#pragma once

#include "drivers/session.hpp"

namespace paceline {

std::unique_ptr<Session> start_compute_sanitizer_session(const Program& program, double timeout);

}  // namespace paceline
