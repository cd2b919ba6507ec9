// PolyBench's nussinov: the most base pairs that each stretch of an RNA sequence can fold into.
// Bases pair if they add up to 3 and are not neighbours.
#include <vector>

#include "../common/arrays.hpp"

// One diagonal of the table at a time. best[span * n + i] is for the stretch from i to i + span.
PACELINE_LOOP(
    Fold, (long i, long span, long n, const real* bases, real* best), (k, 0, span), most,
    { most = max(most, best[k * n + i] + best[(span - 1 - k) * n + i + k + 1]); },
    {
      const real pair = bases[i] + bases[i + span] == 3 ? 1 : 0;
      best[span * n + i] = max(most, best[(span - 2) * n + i + 1] + pair);
    });

PACELINE_KERNEL(ToRows, (long i, long j, long n, const real* best, real* table),
                { table[i * n + j] = j < i ? 0 : best[(j - i) * n + i]; });

template <typename Count>
void nussinov(paceline::Case& c) {
  const long n = c.param("n", 2);
  auto bases =
      c.input<Count>("bases", n, [](paceline::Random& random) { return random.integer(0, 3); });
  auto best = c.scratch<Count>("diagonals", n * n);
  auto table = c.output<Count>("table", n * n);

  // Another recurrence: the last base of a stretch is free, or pairs with some base k.
  c.reference([&] {
    std::vector<std::vector<Count>> before(n + 1, std::vector<Count>(n + 1));  // [end][start]
    for (long last = 0; last < n; ++last) {
      std::vector<Count>& most = before[last + 1] = before[last];
      for (long k = 0; k + 1 < last; ++k) {
        if (bases[k] + bases[last] != 3) continue;
        const Count enclosed = before[last][k + 1] + 1;
        for (long i = 0; i <= k; ++i) most[i] = max(most[i], before[k][i] + enclosed);
      }
      for (long i = 0; i <= last; ++i) table.expected(i * n + last) = most[i];
    }
  });
  c.run([&] {
    paceline::launch<Fill<Count>>(2 * n, 0, best);
    for (long span = 2; span < n; ++span)
      paceline::launch<Fold<Count>>(n - span, span, n, bases, best);
    paceline::launch<ToRows<Count>>({n, n}, n, best, table);
  });
}

PACELINE_BENCHMARK(nussinov, int)
    .about("RNA folding by dynamic programming")
    .size("mini", {{"n", 60}})
    .size("small", {{"n", 180}})
    .size("medium", {{"n", 500}})
    .size("large", {{"n", 2500}})
    .size("extralarge", {{"n", 5500}})
    .default_size("large");
