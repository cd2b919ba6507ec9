// Portable kernels on the half types, complex numbers and structs.
#include <complex>
#include <paceline/paceline.hpp>

using paceline::bf16;
using paceline::e4m3;
using paceline::e5m2;
using paceline::f16;

PACELINE_FUNCTION(real, halved, (real x), { return x / 2; });

PACELINE_KERNEL(Blend, (long i, real a, const real* x, real* y),
                { y[i] = to_real(to_accum(a) * to_accum(x[i]) + halved(to_accum(y[i]))); });

template <typename Real>
void blend(paceline::Case& c) {
  const long n = 1003;
  auto x = c.input<Real>("x", n);
  auto y = c.in_out<Real>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 0.75 * x[i] + y[i] / 2;
  });
  c.run([&] { paceline::launch<Blend<Real>>(n, 0.75, x, y); });
}
PACELINE_BENCHMARK(blend, float, f16, bf16, e4m3, e5m2);

PACELINE_SUM(Dot, (long i, const real* x, const real* y),
             { return to_accum(x[i]) * to_accum(y[i]); });

template <typename Real>
void dot(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto y = c.input<Real>("y", n);
  auto total = c.output<Real>("total", 1).terms(n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) total.expected(0) += x[i] * y[i];
  });
  c.run([&] { paceline::sum<Dot<Real>>(n, total, x, y); });
}
PACELINE_BENCHMARK(dot, f16, bf16).param("n", {1'003, 30'011});

PACELINE_LOOP(
    RowSums, (long i, long n, const real* x, real* y), (k, 0, n), sum,
    { sum += to_accum(x[i * n + k]); }, { y[i] = to_real(sum); });

void row_sums(paceline::Case& c) {
  const long n = 1003;
  auto x = c.input<bf16>("x", 7 * n);
  auto y = c.output<bf16>("y", 7).terms(n);
  c.reference([&] {
    for (long i = 0; i < x.size(); ++i) y.expected(i / n) += x[i];
  });
  c.run([&] { paceline::launch<RowSums<bf16>>(7, n, x, y); });
}
PACELINE_BENCHMARK(row_sums);

PACELINE_KERNEL(RoundTrips, (long i, const float* x, float* y), {
  y[4 * i] = to_float(paceline::to_f16(x[i]));
  y[4 * i + 1] = to_float(paceline::to_bf16(x[i]));
  y[4 * i + 2] = to_float(paceline::to_e4m3(x[i]));
  y[4 * i + 3] = to_float(paceline::to_e5m2(x[i]));
});

// Every back end rounds to the same bits as the host: ties, denormals and overflow included.
void round_trips(paceline::Case& c) {
  constexpr long steps = 4096;  // from one power of two to the next
  auto x = c.input<float>("x", 48 * steps, [](long i) {
    const float size = std::ldexp(1 + static_cast<float>(i % steps) / steps, i / steps - 28);
    return i % 3 == 0 ? -size : size;
  });
  auto y = c.output<float>("y", 4 * x.size()).tolerance(0);
  c.reference([&] {
    for (long i = 0; i < x.size(); ++i) {
      y.expected(4 * i) = to_float(f16(x[i]));
      y.expected(4 * i + 1) = to_float(bf16(x[i]));
      y.expected(4 * i + 2) = to_float(e4m3(x[i]));
      y.expected(4 * i + 3) = to_float(e5m2(x[i]));
    }
  });
  c.run([&] { paceline::launch<RoundTrips<float>>(x.size(), x, y); });
}
PACELINE_BENCHMARK(round_trips);

PACELINE_KERNEL(Reverse, (long i, long n, const real* x, real* y), { y[i] = x[n - 1 - i]; });

PACELINE_STRUCT(Tracer, {
  float x, y;
  paceline::bf16 weight;
  long long steps;
});

template <typename Element>
void reverse(paceline::Case& c) {
  const long n = 1003;
  auto x = c.input<Element>("x", n);
  auto y = c.output<Element>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[n - 1 - i];
  });
  c.run([&] { paceline::launch<Reverse<Element>>(n, n, x, y); });
}
PACELINE_BENCHMARK(reverse, e4m3, std::complex<float>, Tracer);

PACELINE_KERNEL(Square, (long i, const real* z, real* square), {
  square[2 * i] = z[2 * i] * z[2 * i] - z[2 * i + 1] * z[2 * i + 1];
  square[2 * i + 1] = 2 * z[2 * i] * z[2 * i + 1];
});

void complex_square(paceline::Case& c) {
  auto z = c.input<std::complex<float>>("z", 1003);
  auto square = c.output<std::complex<float>>("square", z.size());
  c.reference([&] {
    for (long i = 0; i < z.size(); ++i) square.expected(i) = z[i] * z[i];
  });
  c.run([&] { paceline::launch<Square<float>>(z.size(), z, square); });
}
PACELINE_BENCHMARK(complex_square);

PACELINE_KERNEL(Advance, (long i, Tracer wind, Tracer* tracers), {
  tracers[i].x += wind.x * to_float(tracers[i].weight);
  tracers[i].steps += wind.steps;
});

void advance(paceline::Case& c) {
  const Tracer wind{0.5F, 0, bf16(0), 3};
  auto tracers = c.in_out<Tracer>("tracers", 1003);
  c.reference([&] {
    for (Tracer& each : tracers.expected()) {
      each.x += wind.x * to_float(each.weight);
      each.steps += wind.steps;
    }
  });
  c.run([&] { paceline::launch<Advance<float>>(tracers.size(), wind, tracers); });
}
PACELINE_BENCHMARK(advance);
