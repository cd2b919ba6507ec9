// A hash table with linear probing: n pairs are inserted at once, and then n keys are looked up. A
// key may come twice. A look-up gives the sum of its values, which no order of insertion changes.
#include <bit>
#include <vector>

#include "../common/arrays.hpp"
#include "mixing.hpp"

// A slot belongs to the first thread that claims it. `last` is one less than a power of two.
PACELINE_KERNEL(
    Insert, (long i, real last, const real* keys, const real* values, real* claims, real* table), {
      long slot = mixed_bits(keys[i]) & last;
      while (atomic_add(&claims[slot], 1U) != 0) slot = (slot + 1) & last;
      table[2 * slot] = keys[i];
      table[2 * slot + 1] = values[i];
    });

PACELINE_KERNEL(
    LookUp,
    (long i, real last, const real* claims, const real* table, const real* wanted, real* found), {
      real sum = 0;
      for (long slot = mixed_bits(wanted[i]) & last; claims[slot] != 0; slot = (slot + 1) & last) {
        if (table[2 * slot] == wanted[i]) sum += table[2 * slot + 1];
      }
      found[i] = sum;
    });

template <typename Word>
void hashtable(paceline::Case& c) {
  const long n = c.param("n", 1);
  if (n > 1L << 30) paceline::Case::refuse("n must be at most 1Gi");
  const auto slots = static_cast<long>(std::bit_ceil(2UL * n));
  // About two in five look-ups find something.
  const auto any_key = [n](paceline::Random& random) { return random.integer(0, 2 * n - 1); };
  auto keys = c.input<Word>("keys", n, any_key);
  auto values = c.input<Word>("values", n);
  auto wanted = c.input<Word>("wanted", n, any_key);
  auto claims = c.scratch<Word>("claims", slots);
  auto table = c.scratch<Word>("table", 2 * slots);
  auto found = c.output<Word>("found", n);

  c.reference([&] {
    std::vector<Word> sums(2 * n);
    for (long i = 0; i < n; ++i) sums.at(keys[i]) += values[i];
    for (long i = 0; i < n; ++i) found.expected(i) = sums.at(wanted[i]);
  });
  c.run([&] {
    paceline::launch<Fill<Word>>(slots, 0, claims);
    paceline::launch<Insert<Word>>(n, slots - 1, keys, values, claims, table);
    paceline::launch<LookUp<Word>>(n, slots - 1, claims, table, wanted, found);
  });
}

PACELINE_BENCHMARK(hashtable, uint32_t)
    .about("inserts and look-ups in a hash table")
    .size("mini", {{"n", 1000}})
    .size("small", {{"n", 30'000}})
    .size("medium", {{"n", 1L << 20}})
    .size("large", {{"n", 8L << 20}})
    .size("extralarge", {{"n", 64L << 20}})
    .default_size("large");
