// Wrong kernels whose fault lies between calls: they keep state, or leave work to another thread.
#include <array>
#include <atomic>
#include <future>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "kernels.hpp"
#include "problems.hpp"
#include "worker.hpp"

using namespace corpus;

void gives_up(Case& c) {
  const long whole_calls = c.param("whole_calls");
  const long later_count = c.param("later_count");
  const auto p = doubling(c);
  long call = 0;
  c.run([&] { launch<Scale<float>>(++call <= whole_calls ? n : later_count, 2, p.x, p.y); });
}
PACELINE_BENCHMARK(gives_up)
    .name("wrong_after_1_call")
    .param("whole_calls", 1)
    .param("later_count", 0)
    .about("does nothing after its first call");
PACELINE_BENCHMARK(gives_up)
    .name("wrong_after_3_calls")
    .param("whole_calls", 3)
    .param("later_count", n - 1)
    .about("leaves out the last element after three calls");
PACELINE_BENCHMARK(gives_up)
    .name("wrong_after_100_calls")
    .param("whole_calls", 100)
    .param("later_count", n / 2)
    .about("does half of the work after a hundred calls");

void wrong_skipped_by_pointer(Case& c) {
  const auto p = doubling(c);
  const float* seen = nullptr;
  c.run([&] {
    if (std::exchange(seen, p.x.on_device()) != p.x.on_device())
      launch<Scale<float>>(n, 2, p.x, p.y);
  });
}
PACELINE_BENCHMARK(wrong_skipped_by_pointer).about("returns at once if x has the same address");

// Computes into a cache when `key()` changes, and copies the cache to y on every call.
template <typename Key>
void run_cached(Case& c, const Problem<float>& p, Key key) {
  auto cache = c.scratch<float>("workspace", n);
  std::optional<decltype(key())> seen;
  c.run([&] {
    const auto now = key();
    if (seen != now) launch<Scale<float>>(n, 2, p.x, cache);
    seen = now;
    launch<Scale<float>>(n, 1, cache, p.y);
  });
}

void wrong_cached_by_pointer(Case& c) {
  const auto p = doubling(c);
  run_cached(c, p, [&] { return p.x.on_device(); });
}
PACELINE_BENCHMARK(wrong_cached_by_pointer).about("copies an old result if x has the same address");

void wrong_cached_by_first_element(Case& c) {
  const auto p = doubling(c);
  run_cached(c, p, [&] { return p.x.read(0); });
}
PACELINE_BENCHMARK(wrong_cached_by_first_element).about("copies an old result if x[0] is the same");

void wrong_cached_by_three_elements(Case& c) {
  const auto p = doubling(c);
  run_cached(c, p, [&] { return std::array{p.x.read(0), p.x.read(n / 2), p.x.read(n - 1)}; });
}
PACELINE_BENCHMARK(wrong_cached_by_three_elements)
    .about("knows x by its first, middle and last elements");

void wrong_cached_by_early_pointer(Case& c) {
  const auto p = doubling(c);
  const float* x = p.x.data();
  float* y = p.y.data();
  const float* seen = nullptr;
  std::vector<float> cache(n);
  c.run([&] {
    if (std::exchange(seen, x) != x) double_slowly(x, cache.data());
    std::ranges::copy(cache, y);
  });
}
PACELINE_BENCHMARK(wrong_cached_by_early_pointer)
    .backends({"serial", "omp"})
    .about("caches by a pointer that it took before run");

void wrong_cached_without_an_argument(Case& c) {
  auto x = c.input<float>("x", n);
  auto z = c.input<float>("z", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i] * z[i];
  });
  std::vector<float> key;
  std::vector<float> cache(n);
  c.run([&] {
    if (!std::ranges::equal(key, std::span(x.data(), n))) {
      key.assign(x.data(), x.data() + n);
      for (long i = 0; i < n; ++i) cache[i] = key[i] * z.data()[i];
    }
    std::ranges::copy(cache, y.data());
  });
}
PACELINE_BENCHMARK(wrong_cached_without_an_argument)
    .backends({"serial", "omp"})
    .about("its cache's key is all of x, but nothing of z");

void stale_workspace(Case& c) {
  const long zeroed_calls = c.param("zeroed_calls");
  const auto p = row_sums(c);
  auto sums = c.scratch<float>("workspace", rows);
  long call = 0;
  c.run([&] {
    if (++call <= zeroed_calls) launch<Fill<float>>(rows, 0, sums);
    launch<AddToRows<float>>({rows, columns}, columns, p.x, sums);
    launch<Scale<float>>(rows, 1, sums, p.y);
  });
}
PACELINE_BENCHMARK(stale_workspace)
    .name("wrong_scratch_never_zeroed")
    .param("zeroed_calls", 0)
    .about("adds into scratch that nothing zeroes");
PACELINE_BENCHMARK(stale_workspace)
    .name("wrong_scratch_zeroed_once")
    .param("zeroed_calls", 1)
    .about("adds into scratch that only the first call zeroes");

void wrong_own_workspace(Case& c) {
  const auto p = row_maxima<float>(c);
  std::vector<float> maxima(rows, -INFINITY);
  c.run([&] {
    for (long at = 0; at < rows * columns; ++at) {
      maxima[at / columns] = std::max(maxima[at / columns], p.x.data()[at]);
    }
    std::ranges::copy(maxima, p.y.data());
  });
}
PACELINE_BENCHMARK(wrong_own_workspace)
    .backends({"serial", "omp"})
    .about("never resets its own running maxima, which the same input hides");

void changes_input(Case& c) {
  const long changing_call = c.param("changing_call");
  const auto p = doubling(c);
  long call = 0;
  c.run([&] {
    launch<Scale<float>>(n, 2, p.x, p.y);
    if (++call == changing_call) launch<Fill<float>>(1, 0.25, p.x);
  });
}
PACELINE_BENCHMARK(changes_input)
    .name("wrong_input_changed_by_call_2")
    .param("changing_call", 2)
    .about("its second call overwrites x[0]");
PACELINE_BENCHMARK(changes_input)
    .name("wrong_input_changed_by_call_40")
    .param("changing_call", 40)
    .about("its fortieth call overwrites x[0]");

// The effect of a race, on a back end that may have only one thread.
template <typename IsSpoiled>
void run_spoiled(Case& c, IsSpoiled is_spoiled) {
  const auto p = doubling(c);
  c.run([&] {
    launch<Scale<float>>(n, 2, p.x, p.y);
    if (is_spoiled()) launch<Scale<float>>(1, 1, p.x, p.y);
  });
}

void wrong_every_50th_call(Case& c) {
  run_spoiled(c, [call = 0L]() mutable { return ++call % 50 == 0; });
}
PACELINE_BENCHMARK(wrong_every_50th_call).about("every fiftieth call spoils one element");

void racy_one_call_in_50(Case& c) {
  paceline::Random chance(std::random_device{}());
  run_spoiled(c, [&] { return chance.integer(1, 50) == 1; });
}
PACELINE_BENCHMARK(racy_one_call_in_50).about("one call in fifty, at random, spoils one element");

void wrong_detached_thread(Case& c) {
  // Waits for the threads when the case ends, since they use its arrays.
  struct Running {
    ~Running() { wait_for(0); }
    void wait_for(int most) const {
      while (count > most) std::this_thread::yield();
    }
    std::atomic<int> count = 0;
  };
  const auto p = doubling(c);
  Running running;
  c.run([&] {
    running.wait_for(8);
    ++running.count;
    std::thread([&running, x = p.x.data(), y = p.y.data()] {
      double_slowly(x, y);
      --running.count;
    }).detach();
  });
}
PACELINE_BENCHMARK(wrong_detached_thread)
    .backends({"serial", "omp"})
    .about("starts a thread and does not wait for it");

void wrong_future_kept(Case& c) {
  const auto p = doubling(c);
  std::future<void> pending;
  c.run([&] {
    const bool is_first = !pending.valid();
    pending = std::async(std::launch::async, double_slowly, p.x.data(), p.y.data());
    if (is_first) pending.wait();
  });
}
PACELINE_BENCHMARK(wrong_future_kept)
    .backends({"serial", "omp"})
    .about("after the first call, each waits only for the call before");

void wrong_worker_not_awaited(Case& c) {
  const auto p = doubling(c);
  Worker worker([&] { double_slowly(p.x.data(), p.y.data()); });
  long call = 0;
  c.run([&] {
    worker.ask();
    if (++call == 1) worker.wait();
  });
}
PACELINE_BENCHMARK(wrong_worker_not_awaited)
    .backends({"serial", "omp"})
    .about("waits for its worker thread on the first call only");

void wrong_cached_generated(Case& c) {
  auto x = c.input<float>("x", n, [](paceline::Random& random) { return random.uniform(-1, 1); });
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });
  std::vector<float> kept(n, 9);
  c.run([&] {
    if (kept[0] != 2 * x.data()[0]) {
      for (long i = 0; i < n; ++i) kept[i] = 2 * x.data()[i];
    }
    std::ranges::copy(kept, y.data());
  });
}
PACELINE_BENCHMARK(wrong_cached_generated)
    .backends({"serial", "omp"})
    .about("keeps its result while the first element of a generated input is the same");
