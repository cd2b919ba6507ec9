#include "kinds/futhark/driver/dataset.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"

namespace paceline {
namespace {

constexpr auto futhark_types = std::to_array<std::string_view>(
    {"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64", "bool"});

bool is_futhark_type(std::string_view text) {
  return std::ranges::find(futhark_types, text) != futhark_types.end();
}

int bracket_step(char letter) {
  if (letter == '[' || letter == '(') return 1;
  return letter == ']' || letter == ')' ? -1 : 0;
}

// Ends at the first blank outside brackets. Empty if a bracket stays open.
std::string_view first_argument(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (depth == 0 && text[i] == ' ') return text.substr(0, i);
    depth += bracket_step(text[i]);
  }
  return depth == 0 ? text : "";
}

// Of a type such as [4][256]f32.
std::optional<std::int64_t> elements_of_type(std::string_view type) {
  double count = 1;
  while (type.starts_with('[')) {
    const auto end = type.find(']');
    const std::string_view length = type.substr(1, end - 1);
    if (end == std::string_view::npos || !is_digits(length)) return {};
    count *= finite_number(length).value_or(no_value);
    type.remove_prefix(end + 1);
  }
  if (is_futhark_type(type) && count <= 0x1p53) return static_cast<std::int64_t>(count);
  return {};
}

std::optional<std::int64_t> elements_of_array(std::string_view typed) {
  if (typed.starts_with("empty(")) return 0;
  if (!typed.starts_with('[')) return {};
  if (typed.ends_with(']')) return std::ranges::count(typed, ',') + 1;
  return elements_of_type(typed);
}

std::optional<FutharkArgument> scalar_argument(const std::string& typed, bool needs_type) {
  if (is_futhark_type(typed)) return FutharkArgument{typed};
  if (typed == "true" || typed == "false" || typed.ends_with(".nan") || typed.ends_with(".inf")) {
    return FutharkArgument{typed, typed, typed};
  }
  const auto type_at = std::min(typed.find_first_of("iuf"), typed.size());
  const std::string bare = typed.substr(0, type_at);
  const std::string type = typed.substr(type_at);
  const auto number = finite_number(bare);
  if (!number || (type.empty() ? needs_type : !is_futhark_type(type))) return {};
  const Value value = value_of_text(bare);
  return FutharkArgument{typed, bare, std::holds_alternative<std::string>(value) ? *number : value};
}

std::optional<FutharkArgument> parse_futhark_argument(std::string_view typed, bool needs_type) {
  if (const auto count = elements_of_array(typed)) {
    return FutharkArgument{std::string(typed), std::to_string(*count), *count};
  }
  return scalar_argument(std::string(typed), needs_type);
}

}  // namespace

FutharkArguments futhark_arguments(std::string_view dataset) {
  std::string_view text = trim(dataset);
  const auto opening = text.find(" (\"");
  const bool literal = text.starts_with('#') && opening != std::string_view::npos;
  if (literal) text.remove_prefix(opening + 3);
  if (literal && text.ends_with("\")")) text.remove_suffix(2);
  const bool truncated = text.ends_with("...");
  if (truncated) text.remove_suffix(3);

  FutharkArguments arguments{.complete = !truncated && (literal || !text.empty())};
  while (!text.empty()) {
    const std::string_view typed = first_argument(text);
    text = trim(text.substr(typed.size()));
    // Only its type shows that a number was not cut short, and is no label.
    const bool last_of_truncated = truncated && (text.empty() || typed.empty());
    const auto argument = parse_futhark_argument(typed, !literal || last_of_truncated);
    if (!argument) return last_of_truncated ? arguments : FutharkArguments{};
    arguments.known.push_back(*argument);
  }
  return arguments;
}

std::vector<Params> futhark_params(const Strings& datasets) {
  std::vector<FutharkArguments> of_each(datasets.size());
  std::ranges::transform(datasets, of_each.begin(), futhark_arguments);
  return futhark_params(datasets, of_each);
}

std::vector<Params> futhark_params(const Strings& datasets,
                                   const std::vector<FutharkArguments>& of_each) {
  std::vector<Params> all;
  Strings rows;
  std::map<std::string, int> uses;
  for (const std::string& dataset : datasets) {
    const FutharkArguments& arguments = of_each.at(all.size());
    Params& params = all.emplace_back();
    for (std::size_t i = 0; i < arguments.known.size(); ++i) {
      if (const auto& value = arguments.known[i].value) params[fmt::format("arg{}", i)] = *value;
    }
    if (!arguments.complete || params.size() < arguments.known.size()) {
      params[dataset_param] = dataset;
    }
    ++uses[rows.emplace_back(CaseId{.params = params}.row())];
  }
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (uses[rows[i]] > 1) all[i][dataset_param] = datasets[i];
  }
  return all;
}

std::string futhark_benchmark(const std::string& program, const std::string& entry) {
  return entry == "main" ? program : program + ":" + entry;
}

Status futhark_status(std::string_view error) {
  if (has_text(error, "do not match")) return Status::wrong;
  return has_text(error, "Execution exceeded") ? Status::timeout : Status::failed;
}

}  // namespace paceline
