// JSON text to values and back. Include <nlohmann/json.hpp> where a value is looked into.
#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace paceline {

using Json = nlohmann::json;

// Throws UserError, naming `origin` and the place, for text that is empty, cut off, malformed or
// nested more than 100 deep.
Json parse_json(std::string_view text, const std::string& origin);

// The same, but with null for the bare NaN and Infinity that Google Benchmark and Python write.
Json parse_json_with_nan(std::string_view text, const std::string& origin);

// One line, unless `indent` is given. Bytes that are not UTF-8 become U+FFFD.
std::string dump_json(const Json& value, int indent = -1);

// Whether the text is an object whose first field is `key`.
bool opens_with_field(std::string_view text, std::string_view key);

// For JSON whose bulk is one list, since a whole tree takes ten times the text.
// As parse_json_with_nan, but each element of the top-level array `key` goes to `take` and is left
// out of the value. Where an element repeats a field, the first counts. Errors of `take` name
// `origin` and the element.
Json parse_json_list(std::string_view text, const std::string& origin, const char* key,
                     const std::function<void(const Json&)>& take);

}  // namespace paceline
