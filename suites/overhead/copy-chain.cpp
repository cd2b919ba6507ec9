// Many small copies on an in-order queue, and one wait for them all.
#include <algorithm>

#include "copying.hpp"

using namespace paceline::suites;

// Each copy has a target of its own. Within the device, its source is the target of the one before.
void copy_chain(paceline::Case& c) {
  const long bytes = c.param("bytes", 1);
  const long copies = queued_count(c, "copies");
  const bool is_from_host = is_first_of(c, "from", "host", "device");
  CopiedBytes data(c, bytes, copies);
  const auto queue = open_queue(Order::in);
  queue->allocate((1 + copies) * bytes);
  auto* pinned = static_cast<uint8_t*>(queue->pin(bytes));
  std::ranges::copy(data.sent.initial(), pinned);
  queue->upload(pinned, bytes);
  data.clear(*queue, bytes);

  const auto copy_all = [&] {
    for (long i = 0; i < copies; ++i) {
      if (is_from_host) {
        queue->write((i + 1) * bytes, pinned, bytes);
      } else {
        queue->copy((i + 1) * bytes, i * bytes, bytes);
      }
    }
    queue->wait();
  };
  c.calls(copies);
  c.run_on_host(1, copy_all, [&] { data.report_and_clear(*queue, bytes); });
}

PACELINE_BENCHMARK(copy_chain)
    .name("copy-chain")
    .about("host time of a chain of copies to the device, for each copy")
    .param("from", {"device", "host"})
    .param("copies", 100)
    .param("bytes", 1L << 10)
    .OVERHEAD_BACKENDS;
