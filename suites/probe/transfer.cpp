// A large copy between the host and the device, from ordinary memory or from pinned memory.
#include "../overhead/copying.hpp"
#include "limits/limits.hpp"

using namespace paceline::suites;

void transfer(paceline::Case& c) {
  const std::string memory = c.text("memory");
  if (memory != "pageable" && memory != "pinned")
    paceline::Case::refuse("memory=" + memory + ": it is pageable or pinned");
  record_limit(c, link_limit());
  time_copies(c, 128L << 20, memory == "pinned" ? HostSide::pinned : HostSide::pageable, 1);
}

PACELINE_BENCHMARK(transfer)
    .about("128 MiB to or from the device, until they have arrived")
    .param("to", {"device", "host"})
    .param("memory", {"pageable", "pinned"})
    .OVERHEAD_BACKENDS;
