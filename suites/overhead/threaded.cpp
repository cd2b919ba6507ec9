// Several host threads at once, each with an in-order queue of its own. In a round, a thread queues
// a copy to the device, a kernel, and a copy back. It waits once, after all its rounds.
#include <algorithm>
#include <vector>

#include "host_threads.hpp"
#include "overhead.hpp"

using namespace paceline::suites;

void threaded(paceline::Case& c) {
  const long threads = c.param("host_threads", 1);
  const long rounds = queued_count(c, "rounds");
  const long bytes = c.param("bytes", 4);
  const Events events = is_first_of(c, "events", "yes", "no") ? Events::each : Events::none;
  if (threads > 256) paceline::Case::refuse("host_threads must be at most 256");
  if (bytes % 4 != 0) paceline::Case::refuse("bytes must be a multiple of 4");
  const long words = bytes / 4;
  const long each = rounds * words;
  auto sent = c.input<uint32_t>("sent", each);
  auto returned = c.output<uint32_t>("returned", threads * each);
  c.reference([&] {
    for (long at = 0; at < returned.size(); ++at)
      returned.expected(at) = sent[at % each] + (at % words == 0 ? 1 : 0);
  });

  // A thread's pinned memory has what it sends, and then what returns.
  std::vector<std::unique_ptr<Queue>> queues;
  std::vector<uint32_t*> pinned;
  for (long thread = 0; thread < threads; ++thread) {
    Queue& queue = *queues.emplace_back(open_queue(Order::in, events));
    queue.allocate(bytes);
    pinned.push_back(static_cast<uint32_t*>(queue.pin(2 * rounds * bytes)));
    std::fill_n(std::ranges::copy(sent.initial(), pinned.back()).out, each, 0);
  }
  HostThreads team(threads, [&](long thread) {
    Queue& queue = *queues[thread];
    queue.enter_thread();
    for (long at = 0; at < each; at += words) {
      queue.write(0, pinned[thread] + at, bytes);
      queue.count();
      queue.read(pinned[thread] + each + at, 0, bytes);
    }
    queue.wait();
  });

  std::vector<uint32_t> gathered(returned.size());
  const auto report_and_clear = [&] {
    for (long thread = 0; thread < threads; ++thread) {
      std::copy_n(pinned[thread] + each, each, &gathered[thread * each]);
      std::fill_n(pinned[thread] + each, each, 0);
    }
    returned.write(gathered.data());
  };
  c.calls(rounds);
  c.run_on_host(1, [&] { team.run(); }, report_and_clear);
}

PACELINE_BENCHMARK(threaded)
    .about("host time of a copy, a kernel and a copy back, from several threads at once")
    .param("host_threads", {1, 4, 8})
    .param("events", {"yes", "no"})
    .param("rounds", 100)
    .param("bytes", 1L << 10)
    .OVERHEAD_BACKENDS;
