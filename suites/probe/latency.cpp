// Memory latency: one thread follows links that lie far apart, in random order, with cold caches.
#include <numeric>
#include <paceline/paceline.hpp>
#include <vector>

PACELINE_KERNEL(Follow, (long i, int hops, int first, const real* links, real* reached), {
  real at = first;
  for (int hop = 0; hop < hops; ++hop) at = links[at];
  reached[i] = at;
});

void latency(paceline::Case& c) {
  constexpr int hops = 16 << 10;
  constexpr int line = 128 / sizeof(int);
  constexpr int slot = 16 * line;  // holds one link, so that no prefetcher fetches another

  paceline::Random random = c.random("path");
  std::vector<int> path(hops + 1);
  std::iota(path.begin(), path.end(), 0);
  for (long i = hops; i > 0; --i) std::swap(path[i], path[random.integer(0, i)]);
  for (int& at : path) at = at * slot + static_cast<int>(random.integer(0, 15)) * line;
  std::vector<int> next(path.size() * slot);
  for (int hop = 0; hop < hops; ++hop) next[path[hop]] = path[hop + 1];

  auto links = c.input<int>("links", std::ssize(next), [&](long i) { return next[i]; });
  auto reached = c.output<int>("reached", 1);
  c.calls(hops);
  c.reference([&] { reached.expected(0) = path.back(); });
  c.run_cold([&] { paceline::launch<Follow<int>>(1, hops, path.front(), links, reached); });
}

PACELINE_BENCHMARK(latency).about("a load that misses every cache and waits for the one before");
