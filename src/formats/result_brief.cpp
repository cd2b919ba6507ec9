// A result as JSON without the fields that have their defaults: what the store keeps of each case.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <type_traits>
#include <vector>

#include "formats/result_json.hpp"
#include "model/fields.hpp"

namespace paceline {
namespace {

struct BriefWriter {
  const Result* result;
  std::string text;

  void add(const std::string& value) {
    const auto is_plain = [](unsigned char letter) {
      return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    text += std::ranges::all_of(value, is_plain) ? '"' + value + '"' : dump_json(value);
  }
  void add(double number) { text += std::isfinite(number) ? fmt::to_string(number) : "null"; }
  void add(const Doubt& doubt) { add(doubt.text); }
  void add(const Params& params) { text += dump_json(params_to_json(params)); }
  void add(const Ceiling& /*of the result*/) { text += dump_json(ceiling_to_json(*result)); }

  template <typename T>
  void add(const std::optional<T>& value) {
    if (value) add(*value);
  }

  // An empty list is never written.
  template <typename T>
  void add(const std::vector<T>& items) {
    for (const T& item : items) {
      text += &item == items.data() ? '[' : ',';
      add(item);
    }
    text += ']';
  }

  template <typename T>
  void add(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      text.append("\"").append(to_string(value)).append("\"");
    } else if constexpr (std::is_integral_v<T>) {
      text += fmt::to_string(value);
    } else {
      text += '{';
      for_each_field(value,
                     [this](const char* key, const auto& member, Presence presence, bool is_set) {
                       if (!is_set || presence == Presence::transient) return;
                       text.append(text.back() == '{' ? "\"" : ",\"").append(key).append("\":");
                       this->add(member);
                     });
      text += '}';
    }
  }
};

}  // namespace

std::string brief_json(const Result& result) {
  BriefWriter writer{&result};
  writer.add(result);
  return std::move(writer.text);
}

}  // namespace paceline
