#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include "formats/result_json.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

template <typename T>
Json value_json(const T& value) {
  if constexpr (std::is_same_v<T, double>) {
    return std::isfinite(value) ? Json(value) : Json();
  } else if constexpr (std::is_enum_v<T>) {
    return to_string(value);
  } else if constexpr (std::is_same_v<T, Doubt>) {
    return value.text;
  } else if constexpr (std::is_same_v<T, Params>) {
    return params_to_json(value);
  } else {
    return value;
  }
}

template <typename T>
Json value_json(const std::optional<T>& value) {
  return value ? value_json(*value) : Json();
}

template <typename T>
Json value_json(const std::vector<T>& values) {
  Json json = Json::array();
  for (const T& value : values) json.push_back(value_json(value));
  return json;
}

template <typename Struct>
Json fields_json(const Struct& object) {
  Json json = Json::object();
  for_each_field(object, [&](const char* key, const auto& value, Presence presence, bool is_set) {
    if (is_set || presence == Presence::optional) json[key] = value_json(value);
  });
  return json;
}

Json header_json(const Run& run) {
  Json json = fields_json(run.about);
  json.update({{"format", run_format}, {"version", format_version}, {"results", Json::array()}});
  return json;
}

Json header_json(const Comparison& comparison) {
  Json json = fields_json(comparison);
  json.update({{"format", comparison_format},
               {"version", format_version},
               {"geomean", value_json(comparison.geomean())},
               {"cases", Json::array()}});
  return json;
}

}  // namespace

Json params_to_json(const Params& params) {
  Json json = Json::object();
  for (const auto& [key, value] : params) {
    json[key] = std::visit([](const auto& held) { return value_json(held); }, value);
  }
  return json;
}

Json ceiling_to_json(const Result& result) {
  Json json = fields_json(result.ceiling.value());
  if (const std::optional<Bound> bound = result.bound()) {
    json["bound"] = bound->is_arithmetic ? "arithmetic" : "memory";
    json["share"] = value_json(bound->share);
  }
  return json;
}

// Files also hold some figures that follow from the fields, for other programs that read them.
template <HasFields Struct>
void to_json(Json& json, const Struct& object) {
  json = fields_json(object);
  if constexpr (std::is_same_v<Struct, Metric>) {
    json["spread"] = value_json(relative_spread(object.samples));
  } else if constexpr (std::is_same_v<Struct, Result>) {
    if (object.ceiling) json["ceiling"] = ceiling_to_json(object);
  }
}

void to_json(Json& json, const Run& run) {
  json = header_json(run);
  json["results"] = run.results;
}

void to_json(Json& json, const Comparison& comparison) {
  json = header_json(comparison);
  json["cases"] = comparison.cases;
}

template <HasFields Case>
Json case_to_file_json(const Case& each) {
  Json json = each;
  for_each_field(each, [&](const char* key, const auto&, Presence presence, bool) {
    if (presence == Presence::transient) json.erase(key);
  });
  return json;
}

Json header_to_json(const Record& record) {
  return std::visit([](const auto& held) { return header_json(held); }, record);
}

template void to_json(Json&, const CaseId&);
template void to_json(Json&, const Metric&);
template void to_json(Json&, const Result&);
template void to_json(Json&, const Machine&);
template void to_json(Json&, const PlayedRound&);
template void to_json(Json&, const CaseVerdict&);
template Json case_to_file_json(const Result&);
template Json case_to_file_json(const CaseVerdict&);

}  // namespace paceline
