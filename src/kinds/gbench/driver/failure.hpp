// Why a Google Benchmark program failed, as far as its output tells.
#pragma once

#include <string>

namespace paceline {

// The output without the library's header, warnings and table, none of which is a failure's cause.
std::string without_gbench_talk(const std::string& output);

}  // namespace paceline
