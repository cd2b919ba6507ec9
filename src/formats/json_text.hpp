// The steps of parsing that json.hpp and json_list.hpp share.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "formats/json.hpp"

namespace paceline {

// As parse_json, with the library's callback, which may be empty.
Json parse_json_filtered(std::string_view text, const std::string& origin,
                         const Json::parser_callback_t& filter);

// The text with null for each bare NaN or Infinity. Empty if it needs no change.
std::optional<std::string> as_strict_json(std::string_view text);

}  // namespace paceline
