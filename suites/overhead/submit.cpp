// What it costs the host to queue an empty kernel. Each sample starts with an idle queue.
#include "overhead.hpp"

using namespace paceline::suites;

void submit(paceline::Case& c) {
  const long kernels = queued_count(c, "kernels");
  const auto queue = open_queue(order_of(c));
  c.run_on_host(kernels, [&] { queue->submit(); }, [&] { queue->wait(); });
}

PACELINE_BENCHMARK(submit)
    .about("host time to queue an empty kernel, without waiting for it")
    .param("order", {"in", "out"})
    .param("kernels", 10)
    .OVERHEAD_BACKENDS;
