#include "measure/world.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include "core/host.hpp"
#include "process/cores.hpp"
#include "process/page_cache.hpp"
#include "process/spawn.hpp"

namespace paceline {

World real_world(const Plan& plan) {
  return {
      [timeout = plan.timeout](const Program& program) { return start_session(program, timeout); },
      [start = Clock::now()] { return seconds_since(start); }, keep_to_one_core,
      [chance = std::mt19937_64(~plan.order_seed)](const Strings& files) mutable {
        move_to_new_pages(files, chance);
      }};
}

Machine this_machine() {
  utsname system{};
  uname(&system);
  return {.hostname = system.nodename,
          .os = std::string(system.sysname) + " " + system.release,
          .architecture = system.machine,
          .cpu = host::cpu_name(),
          .cores = host::usable_threads(),
          .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
}

}  // namespace paceline
