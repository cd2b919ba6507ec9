#include "formats/json_fields.hpp"

#include <cmath>
#include <limits>

#include "model/result.hpp"

namespace paceline {
namespace {

bool fits_int64(const Json& json) {
  if (!json.is_number_unsigned()) return json.is_number_integer();
  return json.get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max();
}

// A file that has been through a script may have 4.0 for 4.
bool is_whole_real(const Json& json) {
  if (!json.is_number_float()) return false;
  const auto value = json.get<double>();
  return value == std::trunc(value) && std::abs(value) < 0x1p53;
}

}  // namespace

FieldError::FieldError(const std::string& problem, const std::string& place)
    : UserError("{}{}{}", place, place.empty() ? "" : ": ", problem), place_size_(place.size()) {}

FieldError FieldError::under(const std::string& step) const {
  const std::string text = what();
  if (place_size_ == 0) return FieldError(text, step);
  const char* joint = text.starts_with('[') ? "" : ".";
  return FieldError(text.substr(place_size_ + 2), step + joint + text.substr(0, place_size_));
}

void expect_json(bool holds, const char* expected, const Json& found) {
  if (holds) return;
  const std::string shown =
      found.is_structured() ? fmt::format("an {}", found.type_name()) : dump_json(found);
  throw FieldError(fmt::format("expected {}, found {:.60}", expected, shown));
}

const Json& field_of_kind(const Json& object, const char* key, Json::value_t kind) {
  expect_json(object.is_object(), "an object", object);
  const auto found = object.find(key);
  if (found == object.end()) throw FieldError(fmt::format("the field \"{}\" is missing", key));
  if (found->type() == kind) return *found;
  throw FieldError(fmt::format("expected an {}", Json(kind).type_name()), key);
}

void read_json(const Json& json, std::string& value) {
  expect_json(json.is_string(), "text", json);
  json.get_to(value);
}

void read_json(const Json& json, bool& value) {
  expect_json(json.is_boolean(), "true or false", json);
  json.get_to(value);
}

void read_json(const Json& json, double& value) {
  expect_json(json.is_number() || json.is_null(), "a number", json);
  value = json.is_null() ? no_value : json.get<double>();
}

void read_json(const Json& json, std::int64_t& value) {
  expect_json(fits_int64(json) || is_whole_real(json), "a whole number", json);
  json.get_to(value);
}

void read_json(const Json& json, std::uint64_t& value) {
  expect_json(
      json.is_number_unsigned() || ((json.is_number_integer() || is_whole_real(json)) && json >= 0),
      "a whole number that is not negative", json);
  json.get_to(value);
}

void read_json(const Json& json, Value& value) {
  if (json.is_string()) {
    value = json.get<std::string>();
  } else if (fits_int64(json)) {
    value = json.get<std::int64_t>();
  } else {
    expect_json(json.is_number() || json.is_null(), "a number or text", json);
    read_json(json, value.emplace<double>());
  }
}

}  // namespace paceline
