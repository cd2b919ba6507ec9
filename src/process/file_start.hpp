// Reads a file of any length, or one without an end, in bounded memory.
#pragma once

#include "process/files.hpp"

namespace paceline {

// Up to that many bytes. Throws UserError.
std::string read_start_of_file(const fs::path& file, std::size_t bytes);

}  // namespace paceline
