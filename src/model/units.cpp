#include "model/units.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "model/text.hpp"

namespace paceline {
namespace {

// A multiple of a base unit.
struct ScaledUnit {
  std::string_view name;
  double factor = 1;
};

constexpr std::string_view second_unit = "s";

// Microseconds are written with u, the micro sign and the Greek mu.
constexpr auto time_units = std::to_array<ScaledUnit>({
    {"ps", 1e-12},
    {"ns", 1e-9},
    {"us", 1e-6},
    {"\u00b5s", 1e-6},
    {"\u03bcs", 1e-6},
    {"ms", 1e-3},
    {"s", 1},
    {"sec", 1},
    {"second", 1},
    {"seconds", 1},
    {"min", 60},
    {"h", 3600},
});

// "K" is missing because tools mean both 1000 and 1024 by it, which differ by more than a margin.
constexpr auto unit_prefixes = std::to_array<ScaledUnit>({
    {"", 1},
    {"k", 1e3},
    {"M", 1e6},
    {"G", 1e9},
    {"T", 1e12},
    {"Ki", 0x1p10},
    {"Mi", 0x1p20},
    {"Gi", 0x1p30},
    {"Ti", 0x1p40},
});

// Only these take a prefix: the M of an unknown unit may be part of a word.
constexpr auto prefixed_units =
    std::to_array<std::string_view>({"B", "bit", "FLOP", "FLOPS", "Hz", "items", "keys", "ops"});

const ScaledUnit* find_unit(std::span<const ScaledUnit> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &ScaledUnit::name);
  return found == table.end() ? nullptr : &*found;
}

ScaledUnit in_base_unit(std::string_view text) {
  const std::string_view unit = trim(text);
  if (const ScaledUnit* time = find_unit(time_units, unit)) return {second_unit, time->factor};
  if (unit == "bytes") return {"B"};
  for (const std::string_view base : prefixed_units) {
    if (!unit.ends_with(base)) continue;
    const std::string_view prefix = trim(unit.substr(0, unit.size() - base.size()));
    if (const ScaledUnit* known = find_unit(unit_prefixes, prefix)) return {base, known->factor};
  }
  return {unit};
}

struct UnitQuotient {
  ScaledUnit amount;
  ScaledUnit per;  // has no name if the unit is not a quotient
};

UnitQuotient parse_unit(std::string_view unit) {
  const auto slash = unit.find('/');
  const ScaledUnit amount = in_base_unit(unit.substr(0, slash));
  if (slash != std::string_view::npos) return {amount, in_base_unit(unit.substr(slash + 1))};
  if (amount.name == "FLOPS") return {{"FLOP", amount.factor}, {second_unit}};
  return {amount, {}};
}

}  // namespace

std::optional<double> conversion_factor(std::string_view from, std::string_view to) {
  if (from == to) return 1;
  const UnitQuotient source = parse_unit(from);
  const UnitQuotient target = parse_unit(to);
  if (source.amount.name != target.amount.name || source.per.name != target.per.name) return {};
  return source.amount.factor / target.amount.factor * target.per.factor / source.per.factor;
}

bool involves_time(std::string_view unit) {
  const UnitQuotient parsed = parse_unit(unit);
  return parsed.amount.name == second_unit || parsed.per.name == second_unit;
}

}  // namespace paceline
