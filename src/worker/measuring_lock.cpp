#include "worker/measuring_lock.hpp"

#include <cstdlib>

#include "process/machine_lock.hpp"

namespace paceline {

Descriptor lock_for_measuring(Listener& listener) {
  Descriptor machine_lock =
      lock_machine(Work::measuring, [&](const std::string& text) { listener.on_note(text); });
  setenv(held_lock_variable, machine_lock_file().c_str(), 1);
  return machine_lock;
}

}  // namespace paceline
