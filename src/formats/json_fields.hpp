// Reads the fields of JSON objects into plain values, with errors that name the place.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "formats/json.hpp"
#include "model/case_id.hpp"
#include "model/error.hpp"

namespace paceline {

// Reads as `results[3].status: problem`.
class FieldError : public UserError {
 public:
  explicit FieldError(const std::string& problem, const std::string& place = "");

  // The same error, seen from one level further out. `step` is a key or `[index]`.
  FieldError under(const std::string& step) const;

 private:
  std::size_t place_size_;
};

// Throws a FieldError that says what was expected and found, unless `holds`.
void expect_json(bool holds, const char* expected, const Json& found);

void read_json(const Json& json, std::string& value);
void read_json(const Json& json, bool& value);
void read_json(const Json& json, double& value);  // null is no_value
void read_json(const Json& json, std::int64_t& value);
void read_json(const Json& json, std::uint64_t& value);
void read_json(const Json& json, Value& value);

template <typename T>
void read_json(const Json& json, T& value) {
  from_json(json, value);
}

template <typename T>
void read_json(const Json& json, std::optional<T>& value) {
  value.reset();
  if (!json.is_null()) read_json(json, value.emplace());
}

template <typename T>
void read_json(const Json& json, std::vector<T>& values) {
  expect_json(json.is_array(), "an array", json);
  values.clear();
  for (const Json& element : json) {
    try {
      read_json(element, values.emplace_back());
    } catch (const FieldError& error) {
      throw error.under(fmt::format("[{}]", values.size() - 1));
    }
  }
}

template <typename T>
void read_json(const Json& json, std::map<std::string, T>& values) {
  expect_json(json.is_object(), "an object", json);
  values.clear();
  for (const auto& [key, element] : json.get_ref<const Json::object_t&>()) {
    try {
      read_json(element, values[key]);
    } catch (const FieldError& error) {
      throw error.under(dump_json(key));
    }
  }
}

template <typename T>
void required_field(const Json& object, const char* key, T& value) {
  expect_json(object.is_object(), "an object", object);
  const auto found = object.find(key);
  if (found == object.end()) throw FieldError(fmt::format("the field \"{}\" is missing", key));
  try {
    read_json(*found, value);
  } catch (const FieldError& error) {
    throw error.under(key);
  }
}

// Leaves `value` as it is if the field is missing or null.
template <typename T>
void optional_field(const Json& object, const char* key, T& value) {
  expect_json(object.is_object(), "an object", object);
  const auto found = object.find(key);
  if (found != object.end() && !found->is_null()) required_field(object, key, value);
}

template <typename T = std::string>
T field_as(const Json& object, const char* key) {
  T value{};
  required_field(object, key, value);
  return value;
}

template <typename T = std::string>
T field_or(const Json& object, const char* key, std::type_identity_t<T> fallback = {}) {
  optional_field(object, key, fallback);
  return fallback;
}

// A field that must be there, and be an array or an object as `kind` says.
const Json& field_of_kind(const Json& object, const char* key, Json::value_t kind);

// Errors name the element as `key[index]`.
template <typename Read>
void for_each_element(const Json& array, const char* key, Read read) {
  for (std::size_t i = 0; i < array.size(); ++i) {
    try {
      read(array[i]);
    } catch (const FieldError& error) {
      throw error.under(fmt::format("{}[{}]", key, i));
    }
  }
}

template <typename Read>
void for_each_in_field(const Json& object, const char* key, Read read) {
  for_each_element(field_of_kind(object, key, Json::value_t::array), key, read);
}

}  // namespace paceline
