// Parboil's histo: a histogram of 256 columns whose counts saturate at 255. Most of the n values
// fall near its middle, where the threads' additions collide.
#include <algorithm>

#include "../common/arrays.hpp"
#include "../common/gaussian.hpp"

PACELINE_KERNEL(Tally, (long i, const real* values, real* counts),
                { atomic_add(&counts[values[i]], 1); });

PACELINE_KERNEL(Saturate, (long bin, const real* counts, uint8_t* histogram),
                { histogram[bin] = (uint8_t)min(counts[bin], (real)255); });

template <typename Count>
void histo(paceline::Case& c) {
  const long n = c.param("n", 1);
  const long rows = c.param("rows", 1);
  constexpr long columns = 256;
  if (max(n, rows * columns) >= 1L << 32)
    paceline::Case::refuse("n and 256 * rows must be below 2^32");
  auto values = c.input<Count>("values", n, [&](paceline::Random& random) {
    const double width = random.uniform(0, 1) < 0.3 ? 0.004 : 0.1;  // a spike on a broad hill
    const auto place = [&](long extent) {
      const double share = 0.5 + width * paceline::suites::gaussian(random);
      return std::clamp(std::lround(share * static_cast<double>(extent)), 0L, extent - 1);
    };
    const long row = place(rows);
    return row * columns + place(columns);
  });
  auto counts = c.scratch<Count>("counts", rows * columns);
  auto histogram = c.output<uint8_t>("histogram", rows * columns);
  c.bytes(n * sizeof(Count) + rows * columns);

  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      uint8_t& count = histogram.expected(values[i]);
      if (count < 255) ++count;
    }
  });
  c.run([&] {
    paceline::launch<Fill<Count>>(rows * columns, 0, counts);
    paceline::launch<Tally<Count>>(n, values, counts);
    paceline::launch<Saturate<Count>>(rows * columns, counts, histogram);
  });
}

PACELINE_BENCHMARK(histo, uint32_t)
    .about("a saturating histogram of skewed values")
    .size("mini", {{"n", 5000}, {"rows", 16}})
    .size("small", {{"n", 100'000}, {"rows", 256}})
    .size("medium", {{"n", 1'035'840}, {"rows", 4096}})
    .size("large", {{"n", 16'000'000}, {"rows", 4096}})
    .size("extralarge", {{"n", 128'000'000}, {"rows", 4096}})
    .default_size("large");
