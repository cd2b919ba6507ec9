// Reads the plain values of a YAML file, in which other projects pin what they depend on.
#pragma once

#include "model/run.hpp"
#include "process/files.hpp"

namespace paceline {

// Each under its path of keys, such as components.gmmlib.revision. Lists are left out.
Settings read_yaml_values(const fs::path& file);

}  // namespace paceline
