// Every format of results that paceline reads, and which of them a text is in.
#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/text.hpp"

namespace paceline {

// A tool's formats share its name.
Strings known_format_names();

// At least one record, or UserError naming `origin` and the place. Another tool's cases all get
// distinct names. If `format` is not empty, only formats of that name are tried.
std::vector<Record> read_results(std::string text, const std::string& origin,
                                 const std::string& format = "");

}  // namespace paceline
