#include "formats/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "formats/json_fields.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

constexpr int deepest_json = 100;

std::string place_in(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const auto line_end = before.rfind('\n');
  const auto line_start = line_end == std::string_view::npos ? 0 : line_end + 1;
  return fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                     before.size() - line_start + 1);
}

// The place of the quote that closes the string which opens at `start`, or the text's end.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

// Copying and printing a value recurse. The parser's own callback could count levels, but makes
// parsing an array of objects quadratic.
void check_nesting(std::string_view text, const std::string& origin) {
  std::ptrdiff_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') {
      i = end_of_string(text, i);
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if ((letter == '[' || letter == '{') && ++depth > deepest_json) {
      throw UserError("{}: {}: the JSON is nested more than {} levels deep", origin,
                      place_in(text, i), deepest_json);
    }
  }
}

// The library's words, less its error number and its quotation of the input.
std::string_view json_cause(std::string_view what, std::string_view lead) {
  if (const auto at = what.find(lead); at != std::string_view::npos) {
    what.remove_prefix(at + lead.size());
  }
  return what.substr(0, what.find("; last read")).substr(0, 200);
}

// The length of the word for a number that is not finite at the start of the text, or 0.
std::size_t non_finite_length(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
    if (text.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

// Google Benchmark of 2017 could write "rms": 2%.
bool ends_in_rms_value(std::string_view text) {
  return text.substr(0, text.find_last_not_of("0123456789.") + 1).ends_with("\"rms\": ");
}

// As parse_json, with the library's callback, which may be empty.
Json parse_json_filtered(std::string_view text, const std::string& origin,
                         const Json::parser_callback_t& filter) {
  if (trim(text).empty()) throw UserError("{}: it is empty, where JSON was expected", origin);
  if (text.starts_with("\xff\xfe")) throw UserError("{}: it is UTF-16; save it as UTF-8", origin);
  check_nesting(text, origin);
  try {
    return Json::parse(text, filter);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) {
      throw UserError("{}: {}: the JSON is cut off; write or copy it again", origin,
                      place_in(text, text.size()));
    }
    throw UserError("{}: {}: not valid JSON: {}", origin, place_in(text, error.byte - 1),
                    json_cause(error.what(), " - "));
  } catch (const Json::out_of_range& error) {
    throw UserError("{}: not valid JSON: {}", origin, json_cause(error.what(), "] "));
  }
}

// The text with null for each bare NaN or Infinity. Empty if it needs no change.
std::optional<std::string> as_strict_json(std::string_view text) {
  std::string strict;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') {
      i = end_of_string(text, i);
    } else if (letter == '%' && ends_in_rms_value(text.substr(0, i))) {
      strict.append(text.substr(copied, i - copied)).append("e-2");
      copied = i + 1;
    } else if (letter == '-' || letter >= 'I') {
      const std::size_t length = non_finite_length(text.substr(i));
      if (length == 0) continue;
      strict.append(text.substr(copied, i - copied)).append("null");
      copied = i + length;
      i = copied - 1;
    }
  }
  if (copied == 0) return {};
  strict.append(text.substr(copied));
  return strict;
}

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

Json parse_json(std::string_view text, const std::string& origin) {
  return parse_json_filtered(text, origin, nullptr);
}

Json parse_json_with_nan(std::string_view text, const std::string& origin) {
  const std::optional<std::string> strict = as_strict_json(text);
  return parse_json(strict ? *strict : text, origin);
}

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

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
