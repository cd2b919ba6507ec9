// A small copy between ordinary host memory and the device, with the wait for it.
#include "copying.hpp"

using namespace paceline::suites;

void copy(paceline::Case& c) {
  time_copies(c, c.param("bytes"), HostSide::pageable, waited_batch);
}

PACELINE_BENCHMARK(copy)
    .about("host time of a small copy to or from the device, until it is done")
    .param("to", {"device", "host"})
    .param("bytes", {8, 1L << 10, 64L << 10})
    .OVERHEAD_BACKENDS;
