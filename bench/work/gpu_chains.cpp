// Kernels of about 100 µs on a Hopper GPU, whose work -DEXTRA=N raises by exactly N percent.
// `length` multiplies it.
#include <paceline/paceline.hpp>

#ifndef EXTRA
#define EXTRA 0
#endif

PACELINE_KERNEL(Chain, (long i, int steps, real factor, const real* x, real* y), {
  real value = x[i];
  for (int step = 0; step < steps; ++step) value = value * factor + 1;
  y[i] = value;
});

void chains(paceline::Case& c) {
  constexpr long all_steps = 1'400'000'000;
  constexpr uint32_t factor = 1'664'525;
  const long n = c.param("n");
  const long steps = all_steps / n / 100 * (100 + EXTRA) * c.param("length");
  auto x = c.input<uint32_t>("x", n);
  auto y = c.output<uint32_t>("y", n);

  // All the steps together are one multiplication and one addition.
  c.reference([&] {
    uint32_t times = 1;
    uint32_t plus = 0;
    for (long step = 0; step < steps; ++step) {
      times *= factor;
      plus = plus * factor + 1;
    }
    for (long i = 0; i < n; ++i) y.expected(i) = static_cast<uint32_t>(x[i]) * times + plus;
  });
  c.run([&] { paceline::launch<Chain<uint32_t>>(n, steps, factor, x, y); });
}

PACELINE_BENCHMARK(chains)
    .param("n", {100'000, 150'000, 200'000, 250'000, 300'000, 400'000, 500'000, 600'000, 800'000,
                 1'000'000})
    .param("length", {1});
