// `paceline init`: writes a benchmark to start from.
#pragma once

#include "process/files.hpp"

namespace paceline {

// Writes NAME.cpp, and returns its path. It never replaces a file.
fs::path write_starter(const std::string& name);

}  // namespace paceline
