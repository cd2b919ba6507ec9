// Turns the frames of a harness's `crash` event into the user's line.
#pragma once

#include "formats/json.hpp"
#include "process/files.hpp"

namespace paceline {

// " at k.cpp:12". Empty without addr2line, or without line tables in the program.
std::string at_crashed_line(const Json& crash, const fs::path& executable);

}  // namespace paceline
