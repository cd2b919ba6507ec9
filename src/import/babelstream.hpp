// Reads what BabelStream, once GPU-STREAM, prints.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace paceline {

bool is_babelstream(std::string_view text);

// The main metric is the bandwidth, which is that of the fastest call. `time` is the mean.
Run run_from_babelstream(std::string_view text);

// The same for --csv.
bool is_babelstream_csv(std::string_view text);
Run run_from_babelstream_csv(std::string_view text);

}  // namespace paceline
