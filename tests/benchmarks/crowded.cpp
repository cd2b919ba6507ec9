// A kernel that waits for a core, as one with spinning threads does on a busy machine.
#include <sched.h>

#include <atomic>
#include <paceline/paceline.hpp>
#include <thread>

namespace {

void keep_to_this_core() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

// It skips what is written, but every call takes two time slices of the scheduler.
void shares_a_core(paceline::Case& c) {
  constexpr long n = 100;
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });

  keep_to_this_core();
  std::atomic<bool> is_asked = false;
  const std::jthread partner([&](const std::stop_token& token) {
    while (!token.stop_requested()) is_asked = false;
  });
  c.run([&] {
    is_asked = true;
    while (is_asked) {
    }
    for (long i = 0; i < n; ++i) {
      if (y.data()[i] != 2 * x.data()[i]) y.data()[i] = 2 * x.data()[i];
    }
  });
}

}  // namespace

PACELINE_BENCHMARK(shares_a_core);
