#include "suite/selector.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "patterns/pattern.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

Pattern filter_expression(const std::string& pattern) {
  try {
    return Pattern(pattern);
  } catch (const UserError& error) {
    throw UserError("\"{}\" is neither a case's name nor a regular expression: {}", pattern,
                    error.what());
  }
}

std::vector<bool> matches_of(const std::vector<CaseId>& cases, const std::string& pattern) {
  std::vector<bool> matches(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const CaseId& id = cases[i];
    matches[i] = pattern.starts_with(id.benchmark) &&
                 (pattern == id.benchmark || pattern == id.row() || pattern == id.name());
  }
  if (std::ranges::count(matches, true) > 0) return matches;

  const Pattern expression = filter_expression(pattern);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    matches[i] = expression.is_found_in(cases[i].name()) || expression.is_found_in(cases[i].row());
  }
  return matches;
}

[[noreturn]] void refuse_filter(const std::vector<CaseId>& cases, const std::string& pattern) {
  Strings names;
  for (const CaseId& id : cases) {
    if (names.size() < 20'000 && (names.empty() || names.back() != id.row())) {
      names.push_back(id.row());
    }
  }
  throw UserError("--filter \"{}\" matches no case; the nearest are {}", pattern,
                  join(nearest_names(pattern, names)));
}

}  // namespace

bool Selector::selects(const std::string& benchmark) const {
  return name.empty() || (lower_case(benchmark) + "/").starts_with(name + "/");
}

Selector parse_selector(const std::string& text) {
  Selector selector;
  const std::size_t at = text.rfind('@');
  if (at != std::string::npos) {
    selector.column = parse_column(text.substr(at + 1));
    if (selector.column->variant.empty()) selector.column->variant = portable_variant;
  }

  Strings name_parts;
  Strings settings;
  for (const std::string& part : split(text.substr(0, at), '/')) {
    if (part.find('=') != std::string::npos) {
      settings.push_back(part);
    } else if (!settings.empty()) {
      settings.back() += "/" + part;  // a value that is a path
    } else if (!part.empty()) {
      name_parts.push_back(part);
    }
  }
  selector.name = lower_case(join(name_parts, "/"));
  if (selector.name == "all") selector.name.clear();
  selector.params = parse_axes(settings);
  return selector;
}

std::vector<bool> passes_filters(const std::vector<CaseId>& cases, const Strings& filters,
                                 const Strings& excludes) {
  std::vector<bool> passes(cases.size(), filters.empty());
  if (cases.empty()) return passes;
  const auto set_matches = [&](const std::string& pattern, bool pass) {
    const std::vector<bool> matches = matches_of(cases, pattern);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (matches[i]) passes[i] = pass;
    }
    return std::ranges::count(matches, true) > 0;
  };

  for (const std::string& pattern : filters) {
    if (!set_matches(pattern, true)) refuse_filter(cases, pattern);
  }
  for (const std::string& pattern : excludes) set_matches(pattern, false);
  if (std::ranges::count(passes, true) == 0) {
    throw UserError("--exclude \"{}\" leaves no case", join(excludes, "|"));
  }
  return passes;
}

}  // namespace paceline
