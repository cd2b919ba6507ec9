// Every part of the portable kernel language, at sizes that fit no work-group.
#include <paceline/paceline.hpp>

PACELINE_FUNCTION(real, square, (real x), { return x * x; });
PACELINE_FUNCTION(real, norm2, (const real* pair),
                  { return sqrt(square(pair[0]) + square(pair[1])); });

PACELINE_KERNEL(Lengths, (long i, long j, long columns, const real* pairs, real* lengths), {
  PACELINE_GLOBAL const real* row = pairs + 2 * i * columns;
  lengths[i * columns + j] = norm2(row + 2 * j);
});

template <typename Real>
void two_dimensions(paceline::Case& c) {
  const long rows = c.param("rows");
  const long columns = 37;
  auto pairs = c.input<Real>("pairs", 2 * rows * columns);
  auto lengths = c.output<Real>("lengths", rows * columns);
  c.reference([&] {
    c.parallel(rows * columns,
               [&](long i) { lengths.expected(i) = hypot(pairs[2 * i], pairs[2 * i + 1]); });
  });
  c.run([&] { paceline::launch<Lengths<Real>>({rows, columns}, columns, pairs, lengths); });
}
PACELINE_BENCHMARK(two_dimensions, float, double).param("rows", {1, 301});

PACELINE_KERNEL(Number, (long i, long j, long k, int base, real* numbers), {
  numbers[(i * 7 + j) * 11 + k] = (real)(max(i, 1L) * base * base + j * base + k);
});

template <typename Integer>
void three_dimensions(paceline::Case& c) {
  auto numbers = c.output<Integer>("numbers", 5 * 7 * 11);
  c.reference([&] {
    for (long at = 0; at < numbers.size(); ++at) {
      numbers.expected(at) = (at < 77 ? 1 : at / 77) * 10000 + at / 11 % 7 * 100 + at % 11;
    }
  });
  c.run([&] { paceline::launch<Number<Integer>>({5, 7, 11}, 100, numbers); });
}
PACELINE_BENCHMARK(three_dimensions, int, unsigned long);

// Horner's rule needs its steps in order, and a row is longer than the CPU's block of sums.
PACELINE_LOOP(
    Digits, (long i, long j, long k, long length, real* numbers), (digit, i, 2 + j), number,
    { number = 3 * number + (real)(digit + k); },
    {
      PACELINE_GLOBAL real* row = numbers + (i * 3 + j) * length;
      row[k] = max(number, (real)1);
    });

void loops(paceline::Case& c) {
  const long length = 2051;
  auto numbers = c.output<int>("numbers", length * 4 * 3);
  c.reference([&] {
    for (long at = 0; at < numbers.size(); ++at) {
      long number = 0;
      for (long digit = 1 + at / length % 3, place = 1; digit >= at / length / 3;
           --digit, place *= 3) {
        number += place * (digit + at % length);
      }
      numbers.expected(at) = static_cast<int>(max(number, 1L));
    }
  });
  c.run([&] { paceline::launch<Digits<int>>({4, 3, length}, length, numbers); });
}
PACELINE_BENCHMARK(loops);

PACELINE_KERNEL(Count, (long i, const int* bins, real* counts),
                { atomic_add(&counts[bins[i]], (real)1); });

template <typename Real>
void atomics(paceline::Case& c) {
  const long n = 10'007;
  auto bins =
      c.input<int>("bins", n, [](paceline::Random& random) { return random.integer(0, 4); });
  auto counts = c.in_out<Real>("counts", 5, [](long i) { return i + 1; });
  c.reference([&] {
    for (long i = 0; i < n; ++i) counts.expected(bins[i]) += 1;
  });
  c.run([&] { paceline::launch<Count<Real>>(n, bins, counts); });
}
PACELINE_BENCHMARK(atomics, int, long, float, double);

PACELINE_SUM(Total, (long i, const real* x), { return x[i]; });
PACELINE_KERNEL(Divide, (long i, real divisor, const real* x, real* y), { y[i] = x[i] / divisor; });

template <typename Real>
void read_back(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto total = c.scratch<Real>("total", 1);
  auto y = c.output<Real>("y", n).terms(n);
  c.reference([&] {
    double sum = 0;
    for (long i = 0; i < n; ++i) sum += x[i];
    for (long i = 0; i < n; ++i) y.expected(i) = x[i] / sum;
  });
  c.run([&] {
    paceline::sum<Total<Real>>(n, total, x);
    paceline::launch<Divide<Real>>(n, total.read(0), x, y);
  });
}
PACELINE_BENCHMARK(read_back, float, double).param("n", {3, 50'021});
