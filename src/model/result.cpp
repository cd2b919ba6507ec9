#include "model/result.hpp"

#include <algorithm>
#include <array>

namespace paceline {

const Metric* Result::metric(const std::string& name) const {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? nullptr : &*found;
}

std::optional<Bound> Result::bound() const {
  if (!ceiling || metrics.empty() || metrics[0].unit != "s" || !(metrics[0].value > 0)) return {};
  const auto share_of = [&](const std::optional<double>& amount, double peak) {
    return peak > 0 ? amount.value_or(0) / metrics[0].value / peak : 0;
  };
  const double moving = share_of(bytes, ceiling->bytes_per_second);
  const double computing = share_of(flops, ceiling->flops_per_second);
  if (computing > moving) return Bound{true, ceiling->type, computing};
  if (moving > 0) return Bound{false, ceiling->level, moving};
  return {};
}

bool Result::has_doubtful_time() const {
  return std::ranges::any_of(flags,
                             [](const std::string& flag) { return flag != old_harness_flag; });
}

const char* to_string(Status status) {
  constexpr std::array names{"ok", "wrong", "failed", "timeout", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

const char* to_string(Better better) {
  constexpr std::array names{"lower", "higher", "unknown"};
  return names.at(static_cast<std::size_t>(better));
}

}  // namespace paceline
