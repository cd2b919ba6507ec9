// A result as JSON without the fields that have their defaults: what the store keeps of each case.
#pragma once

#include <string>

#include "model/result.hpp"

namespace paceline {

// `from_json` reads it back. It is written as text, since building a tree for each case would take
// most of a large import's time.
std::string brief_json(const Result& result);

}  // namespace paceline
