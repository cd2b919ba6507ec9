// From queueing empty kernels until the host knows that they are done, for each kernel.
#include "overhead.hpp"

using namespace paceline::suites;

void completion(paceline::Case& c) {
  const long kernels = queued_count(c, "kernels");
  const auto queue = open_queue(order_of(c));
  const auto submit_and_wait = [&] {
    for (long i = 0; i < kernels; ++i) queue->submit();
    queue->wait();
  };
  c.calls(kernels);
  c.run_on_host(waited_batch, submit_and_wait, [] {});
}

PACELINE_BENCHMARK(completion)
    .about("host time to queue empty kernels and wait for them, for each kernel")
    .param("order", {"in", "out"})
    .param("kernels", {1, 10})
    .OVERHEAD_BACKENDS;
