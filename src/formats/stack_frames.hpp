// Finds the user's own line among the frames that addr2line or a sanitizer prints.
#pragma once

#include <span>
#include <string>

namespace paceline {

// " at k.cpp:12", for the first of the lines that names a source outside the harness and the
// system. Empty if there is none.
std::string at_users_line(std::span<const std::string> frames);

}  // namespace paceline
