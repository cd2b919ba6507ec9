// Reads a file of any length, or one without an end, in bounded memory.
#pragma once

#include "process/files.hpp"

namespace paceline {

// Up to that many bytes. Throws UserError.
std::string read_start_of_file(const fs::path& file, std::size_t bytes);

// The same, but empty unless it is a plain file that can be read.
std::string start_if_readable(const fs::path& file, std::size_t bytes);

}  // namespace paceline
