#include "suite/sweep.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include "formats/scan.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

// Long doubles hold every 64-bit integer.
using Quantity = long double;

std::optional<Quantity> parse_quantity(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, Quantity>, 9> suffixes{{{"", 1},
                                                                           {"k", 1e3},
                                                                           {"m", 1e6},
                                                                           {"g", 1e9},
                                                                           {"t", 1e12},
                                                                           {"ki", 0x1p10},
                                                                           {"mi", 0x1p20},
                                                                           {"gi", 0x1p30},
                                                                           {"ti", 0x1p40}}};
  text = trim(text);
  Quantity number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(static_cast<double>(number))) return std::nullopt;
  const std::string_view typed = trim(text.substr(end - text.data()));
  if (typed == "m") return std::nullopt;  // it could as well be milli
  for (const auto& [suffix, factor] : suffixes) {
    if (lower_case(typed) == suffix) return number * factor;
  }
  return std::nullopt;
}

// Rounded to 15 digits first: 1.1k is 1100, and three steps of 0.1 are 0.3.
Value to_value(Quantity number) {
  if (number != std::floor(number)) number = *parse_quantity(fmt::format("{:.15g}", number));
  if (number == std::floor(number) && std::abs(number) < 0x1p63L) {
    return static_cast<std::int64_t>(number);
  }
  return static_cast<double>(number);
}

void add_range(const std::string& name, const std::string& text, Values& values) {
  const auto malformed = [&](const char* cause) {
    return UserError("{}={}: {}; write FIRST..LAST:STEP or FIRST..LAST:xFACTOR, as in 1Ki..16Mi:x4",
                     name, text, cause);
  };
  const std::size_t dots = text.find("..");
  const std::size_t colon = text.find(':', dots);
  std::string_view step_text = "1";
  if (colon != std::string::npos) step_text = trim(std::string_view(text).substr(colon + 1));
  const bool multiplies = step_text.starts_with('x') || step_text.starts_with('X');
  if (multiplies || step_text.starts_with('+')) step_text.remove_prefix(1);

  const auto first = parse_quantity(text.substr(0, dots));
  const std::string last_text = text.substr(dots + 2, colon - dots - 2);
  const auto last = parse_quantity(last_text);
  const auto step = parse_quantity(step_text);
  if (!first || !last || last_text.starts_with('.'))
    throw malformed("a range needs a number at each end");
  if (!step) throw malformed("the step is no number");
  if (*last < *first) throw malformed("the range ends below its start");
  if (multiplies && (*step <= 1 || *first <= 0)) {
    throw malformed("a factor must be above 1, and start from above 0");
  }
  if (*step <= 0) throw malformed("the step must be above 0");

  const Quantity steps =
      multiplies ? std::log(*last / *first) / std::log(*step) : (*last - *first) / *step;
  const Quantity count = std::floor(steps + 1e-12L) + 1;
  check_case_count(static_cast<double>(count) + static_cast<double>(values.size()));
  const bool whole = *first == std::floor(*first) && *last == std::floor(*last);
  for (int i = 0; i < static_cast<int>(count); ++i) {
    Quantity next = multiplies ? *first * std::pow(*step, i) : *first + *step * i;
    if (!multiplies && i > 0 && std::abs(next) < *step * 1e-12L) next = 0;  // -0.3 + 3 * 0.1
    values.push_back(to_value(multiplies && whole ? std::round(next) : next));
  }
}

// The 000 of 1,000: as a value of its own, it would make the sizes 1 and 0.
bool is_digit_group(const std::string& word) {
  return word.size() == 3 && word[0] == '0' && is_digits(word);
}

}  // namespace

Values parse_sweep(const std::string& name, const std::string& text) {
  Values values;
  for (const std::string& part : split(text, ',')) {
    const std::string word(trim(part));
    if (word.empty()) throw UserError("{}={}: a value is missing", name, text);
    if (is_digit_group(word) && !trim(text).starts_with('0')) {
      throw UserError("{}={}: a comma separates values; write a thousand as 1000 or 1k", name,
                      text);
    }
    if (word.find("..") != std::string::npos && word.find('/') == std::string::npos) {
      add_range(name, word, values);
    } else if (const auto number = parse_quantity(word)) {
      values.push_back(to_value(*number));
    } else {
      values.emplace_back(word);
    }
  }
  std::set<Value> seen;
  std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
  return values;
}

Axes parse_axes(const Strings& settings) {
  std::map<std::string, Strings> sweeps;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    const std::string name(trim(setting.substr(0, equals)));
    if (equals == std::string::npos || name.empty()) {
      throw UserError("\"{}\" sets no parameter; write NAME=VALUES, as in n=1000,4000", setting);
    }
    sweeps[name].push_back(setting.substr(equals + 1));
  }
  Axes axes;
  for (const auto& [name, texts] : sweeps) axes[name] = parse_sweep(name, join(texts, ","));
  return axes;
}

void check_case_count(double count) {
  if (count <= most_cases) return;
  throw UserError("the sweep has {:.7g} cases, and the limit is a million; take fewer values",
                  count);
}

double count_combinations(const Axes& axes) {
  double count = 1;
  for (const auto& [name, values] : axes) count *= static_cast<double>(values.size());
  return count;
}

std::vector<Params> combinations(const Axes& axes) {
  check_case_count(count_combinations(axes));
  std::vector<Params> all{{}};
  for (const auto& [name, values] : axes) {
    std::vector<Params> longer;
    longer.reserve(all.size() * values.size());
    for (const Params& params : all) {
      for (const Value& value : values) longer.emplace_back(params).emplace(name, value);
    }
    all = std::move(longer);
  }
  return all;
}

}  // namespace paceline
