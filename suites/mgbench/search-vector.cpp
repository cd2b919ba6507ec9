// mgBench's search-vector: where each key first stands among n unordered values, or -1.
#include <algorithm>
#include <paceline/paceline.hpp>

// Each lane looks at every `lanes`th value. It keeps the greatest distance from a hit to the end,
// which is that of its first hit, and 0 without one.
PACELINE_LOOP(
    SearchLanes,
    (long key, long lane, long lanes, long n, const real* keys, const real* values, real* hits),
    (row, 0, (n + lanes - 1) / lanes), farthest,
    {
      const long at = min(row * lanes + lane, n - 1);
      farthest = max(farthest, values[at] == keys[key] ? (real)(n - at) : 0);
    },
    { hits[key * lanes + lane] = farthest; });

PACELINE_KERNEL(FirstHit, (long key, long lanes, long n, const real* hits, real* places), {
  real farthest = 0;
  for (long lane = 0; lane < lanes; ++lane) farthest = max(farthest, hits[key * lanes + lane]);
  places[key] = farthest == 0 ? -1 : (real)n - farthest;
});

template <typename Whole>
void search_vector(paceline::Case& c) {
  const long n = c.param("n", 2);
  const long count = c.param("keys", 1);
  if (n >= 1L << 31) paceline::Case::refuse("n must be below 2^31");
  const long lanes = std::lround(std::sqrt(static_cast<double>(n)));
  // The first key stands only at the very end, and the second at the start and in the middle. Each
  // of the others stands there twice on average, and one in seven is missing.
  auto values = c.input<Whole>("values", n, [n](long at, paceline::Random& random) -> long {
    if (at == n - 1) return -1;
    return at == 0 || at == n / 2 ? -2 : random.integer(0, n / 2);
  });
  auto keys = c.input<Whole>("keys", count, [n](long key, paceline::Random& random) -> long {
    return key < 2 ? -1 - key : random.integer(0, n / 2);
  });
  auto hits = c.scratch<Whole>("hits", count * lanes);
  auto places = c.output<Whole>("places", count);
  c.bytes(n * sizeof(Whole));

  c.reference([&] {
    const auto all = values.initial();
    for (long key = 0; key < count; ++key) {
      const auto found = std::find(all.begin(), all.end(), keys[key]);
      places.expected(key) = found == all.end() ? -1 : found - all.begin();
    }
  });
  c.run([&] {
    paceline::launch<SearchLanes<Whole>>({count, lanes}, lanes, n, keys, values, hits);
    paceline::launch<FirstHit<Whole>>(count, lanes, n, hits, places);
  });
}

PACELINE_BENCHMARK(search_vector, int)
    .name("search-vector")
    .about("a linear search for each of a few keys")
    .param("keys", 8)
    .size("mini", {{"n", 1000}})
    .size("small", {{"n", 20'011}})
    .size("medium", {{"n", 1'000'000}})
    .size("large", {{"n", 16'000'000}})
    .size("extralarge", {{"n", 128'000'000}})
    .default_size("large");
