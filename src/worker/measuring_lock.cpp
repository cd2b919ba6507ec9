#include "worker/measuring_lock.hpp"

#include <cstdlib>

#include "process/machine_lock.hpp"

namespace paceline {

Descriptor lock_for_measuring(const EventSink& events) {
  Descriptor machine_lock =
      lock_machine(Work::measuring, [&](const std::string& text) { events(event::Note{text}); });
  setenv(held_lock_variable, machine_lock_file().c_str(), 1);
  return machine_lock;
}

}  // namespace paceline
