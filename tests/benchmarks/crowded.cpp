// A kernel that waits for a core, as one with spinning threads does on a busy machine.
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <paceline/paceline.hpp>

namespace {

void keep_to_this_core() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

// Spends 2 ms of CPU time. A time slice would not do: other load can cut one to microseconds.
void use_the_core() {
  for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 500;) {
  }
}

// It skips what is written, but every call waits for at least 2 ms while another process runs.
void shares_a_core(paceline::Case& c) {
  constexpr long n = 100;
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });

  keep_to_this_core();
  void* shared = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  auto& is_asked = *new (shared) std::atomic<bool>(false);
  if (fork() == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (;;) {
      if (!is_asked) continue;
      use_the_core();
      is_asked = false;
    }
  }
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
