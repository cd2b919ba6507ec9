// Runs programs that were built here on another machine, to which it copies them and the worker.
#pragma once

#include "request/request.hpp"
#include "toolchains/cross.hpp"

namespace paceline {

// Programs go to `place` under the site's root; without one, to SUITE/NAME. The site and the
// context must outlive the host's use.
std::unique_ptr<Host> make_pushing_host(const RemoteMachine& remote, const CrossSetup& setup,
                                        const std::string& place, const Request& request,
                                        Context& context);

// Where the programs of a request's operands go.
Strings places_of_request(const Request& request, const std::string& place);

}  // namespace paceline
