#include "model/result.hpp"

#include <algorithm>

namespace paceline {

const Metric* Result::metric(const std::string& name) const {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? nullptr : &*found;
}

const Metric* Result::main_metric() const {
  return status == Status::ok && !metrics.empty() ? metrics.data() : nullptr;
}

double Result::value_of(const std::string& name) const {
  const Metric* found = metric(name);
  return found != nullptr ? found->value : no_value;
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

bool Result::has_doubt(Doubt::Code code) const {
  return std::ranges::count(doubts, code, &Doubt::code) > 0;
}

bool Result::has_doubt_besides(Doubt::Code code) const {
  return std::ranges::count(doubts, code, &Doubt::code) < std::ssize(doubts);
}

}  // namespace paceline
