#include "worker/measuring_lock.hpp"

#include <cstdlib>

#include "process/machine_lock.hpp"

namespace paceline {

Descriptor wait_for_turn(Listener& listener) {
  Descriptor turn =
      take_turn(Work::measuring, [&](const std::string& text) { listener.on_note(text); });
  setenv(held_lock_variable, machine_lock_file().c_str(), 1);
  return turn;
}

}  // namespace paceline
