// Reads the .pts files of BrookGPU's timing program.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace paceline {

bool is_brook_points(std::string_view text);

// `time` covers one upload, all `runs` of the kernel and one download.
Run run_from_brook_points(std::string_view text);

}  // namespace paceline
