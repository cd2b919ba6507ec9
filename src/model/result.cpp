#include "model/result.hpp"

#include <algorithm>
#include <array>

namespace paceline {

const Metric* Result::metric(const std::string& name) const {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? nullptr : &*found;
}

const char* to_string(Status status) {
  constexpr std::array names{"ok", "wrong", "failed", "timeout", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace paceline
