// A small copy from device memory to device memory.
#include "copying.hpp"

using namespace paceline::suites;

void device_copy(paceline::Case& c) {
  const long bytes = c.param("bytes", 1);
  const bool waits = is_until_done(c);
  CopiedBytes data(c, bytes, 1);
  const auto queue = open_queue(Order::in);
  queue->allocate(2 * bytes);
  queue->upload(data.sent.initial().data(), bytes);
  data.clear(*queue, bytes);

  const auto copy_once = [&] {
    queue->copy(bytes, 0, bytes);
    if (waits) queue->wait();
  };
  c.run_on_host(waited_batch, copy_once, [&] { data.report_and_clear(*queue, bytes); });
}

PACELINE_BENCHMARK(device_copy)
    .name("device-copy")
    .about("host time of a small copy within the device")
    .param("until", {"queued", "done"})
    .param("bytes", {1L << 10, 64L << 10})
    .OVERHEAD_BACKENDS;
