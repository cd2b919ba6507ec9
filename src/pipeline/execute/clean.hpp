// `paceline clean`: removes builds, references and logs. Stored runs stay.
#pragma once

#include "request/context.hpp"

namespace paceline {

// Of the request's operands, or of everything if it has none. Returns the bytes that it freed.
std::uintmax_t clean_workdir(const Request& request, Context& context);

}  // namespace paceline
