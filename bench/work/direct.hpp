// Three benchmarks that run either portable kernels or the same loops written directly, by the
// parameter `code`. The including file defines the direct ones, in OpenMP or in CUDA.
#pragma once

#include <paceline/paceline.hpp>

void direct_triad(long n, const float* x, const float* y, float* z);
void direct_stencil(long n, const float* from, float* to);
void direct_product(long n, const float* a, const float* b, float* c);

PACELINE_KERNEL(Triad, (long i, const real* x, const real* y, real* z),
                { z[i] = x[i] + 3 * y[i]; });

PACELINE_KERNEL(Stencil, (long i, long j, long n, const real* from, real* to), {
  const long at = (i + 1) * (n + 2) + j + 1;
  to[i * n + j] = from[at] + from[at - 1] + from[at + 1] + from[at - n - 2] + from[at + n + 2];
});

PACELINE_LOOP(
    Product, (long i, long j, long n, const real* a, const real* b, real* c), (k, 0, n), sum,
    { sum += a[i * n + k] * b[k * n + j]; }, { c[i * n + j] = sum; });

template <typename Portable, typename Direct>
void run_either(paceline::Case& c, Portable portable, Direct direct) {
  if (c.text("code") == "direct") {
    c.run(direct);
  } else {
    c.run(portable);
  }
}

inline void triad(paceline::Case& c) {
  const long n = 1L << 24;
  auto x = c.input<float>("x", n);
  auto y = c.input<float>("y", n);
  auto z = c.output<float>("z", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) z.expected(i) = x[i] + 3 * y[i];
  });
  run_either(
      c, [&] { paceline::launch<Triad<float>>(n, x, y, z); },
      [&] { direct_triad(n, x.data(), y.data(), z.data()); });
}

inline void stencil(paceline::Case& c) {
  const long n = c.param("side");
  auto from = c.input<float>("from", (n + 2) * (n + 2));
  auto to = c.output<float>("to", n * n).terms(5);
  c.reference([&] {
    for (long at = 0; at < n * n; ++at) {
      const long centre = at + at / n * 2 + n + 3;
      for (const long step : {0L, -1L, 1L, -n - 2, n + 2}) to.expected(at) += from[centre + step];
    }
  });
  run_either(
      c, [&] { paceline::launch<Stencil<float>>({n, n}, n, from, to); },
      [&] { direct_stencil(n, from.data(), to.data()); });
}

inline void product(paceline::Case& c) {
  const long n = c.param("side");
  auto a = c.input<float>("a", n * n);
  auto b = c.input<float>("b", n * n);
  auto result = c.output<float>("c", n * n).terms(n);
  c.reference([&] {
    for (long at = 0; at < n * n; ++at) {
      for (long j = 0; j < n; ++j) result.expected(at / n * n + j) += a[at] * b[at % n * n + j];
    }
  });
  run_either(
      c, [&] { paceline::launch<Product<float>>({n, n}, n, a, b, result); },
      [&] { direct_product(n, a.data(), b.data(), result.data()); });
}

PACELINE_BENCHMARK(triad).param("code", "portable");
PACELINE_BENCHMARK(stencil).param("code", "portable").param("side", 1300);
PACELINE_BENCHMARK(product).param("code", "portable").param("side", 400);
