// A row of kernels on an in-order queue: submitted one by one, or recorded once and replayed.
#include "overhead.hpp"

using namespace paceline::suites;

void graph(paceline::Case& c) {
  const long kernels = queued_count(c, "kernels");
  const bool replays = is_first_of(c, "submission", "graph", "plain");
  const bool waits = is_until_done(c);
  auto counted = c.output<uint32_t>("kernels that ran", 1);
  c.reference([&] { counted.expected(0) = kernels; });

  const auto queue = open_queue(Order::in, Events::none);
  const uint32_t zero = 0;
  queue->allocate(sizeof zero);
  queue->upload(&zero, sizeof zero);
  if (replays) queue->record(kernels);

  const auto run_kernels = [&] {
    if (replays) queue->replay();
    for (long i = 0; !replays && i < kernels; ++i) queue->count();
    if (waits) queue->wait();
  };
  const auto report_and_clear = [&] {
    uint32_t count = 0;
    queue->download(&count, sizeof count);
    counted.write(&count);
    queue->upload(&zero, sizeof zero);
  };
  c.calls(kernels);
  c.run_on_host(1, run_kernels, report_and_clear);
}

PACELINE_BENCHMARK(graph)
    .about("host time of a recorded graph against plain submission, for each kernel")
    .param("submission", {"plain", "graph"})
    .param("until", {"queued", "done"})
    .param("kernels", {10, 100})
    .OVERHEAD_BACKENDS;
