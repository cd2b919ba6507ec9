// Fails if a call finds OpenMP's threads after it has dismissed them, or misses them otherwise.
#include <chrono>
#include <filesystem>
#include <paceline/paceline.hpp>
#include <stdexcept>
#include <thread>

PACELINE_KERNEL(Increment, (long i, real* y), { y[i] += 1; });

namespace {

// Linux lists a thread for a moment after it has been joined.
void expect_threads(long wanted) {
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const std::filesystem::directory_iterator threads("/proc/self/task");
    if (std::distance(begin(threads), end(threads)) == wanted) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  throw std::runtime_error("the process does not have " + std::to_string(wanted) + " threads");
}

}  // namespace

void own_threads(paceline::Case& c) {
  const long n = 100;
  const bool dismisses = c.text("team") == "dismissed";
  const bool is_mixed = c.text("team") == "mixed";
  auto y = c.in_out<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) += 1;
  });
  c.run([&] {
    if (dismisses || is_mixed) paceline::dismiss_threads();
    if (dismisses) {
      for (long i = 0; i < n; ++i) y.data()[i] += 1;
    } else {
      paceline::launch<Increment<float>>(n, y);
    }
    expect_threads(dismisses ? 1 : paceline::threads());
  });
}
PACELINE_BENCHMARK(own_threads).param("team", {"before", "dismissed", "after"});
