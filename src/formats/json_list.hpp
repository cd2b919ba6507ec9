// Parses JSON whose bulk is one list, an element at a time: a whole tree takes ten times the text.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "formats/json.hpp"

namespace paceline {

// Whether the text is an object whose first field is `key`.
bool opens_with_field(std::string_view text, std::string_view key);

// As parse_json_with_nan, but each element of the top-level array `key` goes to `take` and is left
// out of the value. Where an element repeats a field, the first counts. Errors of `take` name
// `origin` and the element.
Json parse_json_list(std::string_view text, const std::string& origin, const char* key,
                     const std::function<void(const Json&)>& take);

}  // namespace paceline
