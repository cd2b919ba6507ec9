// A variant as the JSON object of what it holds, with one more member that names the alternative.
#pragma once

#include <array>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <variant>
#include "formats/json.hpp"

namespace paceline {

// `names` is in the order of the alternatives. An empty type needs no codec.
template <typename... Held>
Json variant_to_json(const std::variant<Held...>& value, const char* tag,
                     const std::array<const char*, sizeof...(Held)>& names) {
  Json json;
  std::visit(
      [&]<typename Own>(const Own& held) {
        if constexpr (!std::is_empty_v<Own>) json = held;
      },
      value);
  json[tag] = names.at(value.index());
  return json;
}

template <typename... Held>
void variant_from_json(const Json& json, const char* tag,
                       const std::array<const char*, sizeof...(Held)>& names,
                       std::variant<Held...>& value) {
  std::size_t index = 0;
  const auto read = [&]<typename Own>(std::type_identity<Own> /*type*/) {
    if (json.at(tag) != names.at(index++)) return false;
    [[maybe_unused]] Own& held = value.template emplace<Own>();
    if constexpr (!std::is_empty_v<Own>) json.get_to(held);
    return true;
  };
  if (!(read(std::type_identity<Held>()) || ...))
    throw std::runtime_error("unknown " + std::string(tag) + " " + json.at(tag).dump());
}

}  // namespace paceline
