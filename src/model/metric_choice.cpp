#include "model/metric_choice.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace paceline {

MetricChoice::MetricChoice(const std::string& text) : name(text) {
  for (const Better way : {Better::lower, Better::higher}) {
    const std::string ending = fmt::format(":{}", to_string(way));
    if (!lower_case(text).ends_with(ending)) continue;
    name.resize(text.size() - ending.size());
    better = way;
  }
}

Better MetricChoice::better_of(const Metric& base, const Metric& next) const {
  if (better != Better::unknown) return better;
  if (base.better == Better::unknown) return next.better;
  return next.better == Better::unknown || next.better == base.better ? base.better
                                                                      : Better::unknown;
}

std::string unknown_direction_text(const std::string& name) {
  return fmt::format("it is not known whether more \"{}\" is better; give {} or {}", name,
                     shell_line({"--metric", name + ":higher"}),
                     shell_line({"--metric", name + ":lower"}));
}

}  // namespace paceline
