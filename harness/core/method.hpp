// How a case's calls are timed. Its first process chooses that, and its later ones are told.
#pragma once

#include <algorithm>
#include <array>
#include <string>

namespace paceline::detail {

// What a timed call starts from.
enum class State {
  batch,       // what the call before has left
  fresh,       // the declared inputs, and poisoned outputs
  new_inputs,  // the same, but with inputs that no call has seen
};

// As the protocol has them.
inline constexpr std::array state_names{"batch", "fresh", "new-inputs"};

inline State state_named(const std::string& name) {
  const auto* found = std::ranges::find(state_names, name);
  return found == state_names.end() ? State::batch
                                    : static_cast<State>(found - state_names.begin());
}

struct Method {
  long batch = 1;
  bool device_clock = false;
  State state = State::batch;
  bool without_gaps = true;  // the device's launch gaps are taken from its times, if it knows them
};

}  // namespace paceline::detail
