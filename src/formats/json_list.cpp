#include "formats/json_list.hpp"

#include <algorithm>

#include "formats/json_fields.hpp"
#include "formats/json_text.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

// The parser's callback. Depth 1 is a field of the file, 2 an element, and 3 an element's field.
class ListFilter {
 public:
  ListFilter(std::string origin, const char* key, std::function<void(const Json&)> take)
      : origin_(std::move(origin)), key_(key), take_(std::move(take)) {}

  bool operator()(int depth, Json::parse_event_t event, const Json& parsed) {
    using enum Json::parse_event_t;
    if (depth == 1) {
      in_list_ = event == array_start && at_key_;
      at_key_ = event == key && parsed.get_ref<const std::string&>() == key_;
    }
    if (!in_list_) return true;
    if (depth == 3 && event == key) return is_new_field(parsed.get_ref<const std::string&>());
    if (depth != 2 || event == object_start || event == array_start) return true;
    take_element(parsed);
    return false;
  }

 private:
  // Google Benchmark writes its own fields first, and then counters, which may have any name.
  bool is_new_field(const std::string& name) {
    constexpr std::size_t most_remembered = 32;
    if (std::ranges::find(fields_, name) != fields_.end()) return false;
    if (fields_.size() < most_remembered) fields_.push_back(name);
    return true;
  }

  void take_element(const Json& element) {
    try {
      take_(element);
    } catch (const UserError& error) {
      const auto* placed = dynamic_cast<const FieldError*>(&error);
      const FieldError cause = placed ? *placed : FieldError(error.what());
      throw UserError("{}: {}", origin_, cause.under(fmt::format("{}[{}]", key_, count_)).what());
    }
    fields_.clear();
    ++count_;
  }

  std::string origin_;
  std::string key_;
  std::function<void(const Json&)> take_;
  bool at_key_ = false;
  bool in_list_ = false;
  Strings fields_;
  std::size_t count_ = 0;
};

}  // namespace

bool opens_with_field(std::string_view text, std::string_view key) {
  text = trim(text);
  return text.starts_with('{') && trim(text.substr(1)).starts_with(fmt::format("\"{}\"", key));
}

Json parse_json_list(std::string_view text, const std::string& origin, const char* key,
                     const std::function<void(const Json&)>& take) {
  const std::optional<std::string> strict = as_strict_json(text);
  return parse_json_filtered(strict ? *strict : text, origin, ListFilter(origin, key, take));
}

}  // namespace paceline
