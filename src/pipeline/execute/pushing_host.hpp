// Runs programs that were built here on another machine, to which it copies them and the worker.
#pragma once

#include "request/context.hpp"
#include "toolchains/cross.hpp"

namespace paceline {

// Programs go to the request's `place` under the machine's root, or else to SUITE/NAME. It and the
// context must outlive the host's use.
std::unique_ptr<Host> make_pushing_host(const RemoteMachine& remote, const CrossSetup& setup,
                                        const Request& request, Context& context);

// Where the programs of a request's operands go.
Strings places_of_request(const Request& request, const Context& context);

}  // namespace paceline
