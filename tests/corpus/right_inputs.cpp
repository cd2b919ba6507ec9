// Right kernels that rely on their inputs' values: as indices, from a generator, or in a range.
#include <vector>

#include "kernels.hpp"
#include "problems.hpp"

using namespace corpus;
using paceline::Random;

// Integer inputs lie between 1 and 100, and others in [0.5, 1.5).
constexpr long bins = 101;

PACELINE_FUNCTION(long, bin_of, (float value), { return (long)((value - 0.5F) * 64); });
PACELINE_KERNEL(Gather, (long i, const int* index, const real* table, real* y),
                { y[i] = table[index[i]]; });
PACELINE_KERNEL(LookUp, (long i, const real* x, const real* table, real* y),
                { y[i] = table[bin_of(x[i])]; });
PACELINE_KERNEL(CountIntegers, (long i, const int* x, real* counts),
                { atomic_add(&counts[x[i]], 1); });
PACELINE_KERNEL(CountFloats, (long i, const float* x, real* counts),
                { atomic_add(&counts[bin_of(x[i])], 1); });

void right_gather(Case& c) {
  auto index = c.input<int>("index", n);
  auto table = c.input<float>("table", bins);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = table[index[i]];
  });
  c.run([&] { launch<Gather<float>>(n, index, table, y); });
}
PACELINE_BENCHMARK(right_gather).about("integers are indices");

void right_gather_through_spans(Case& c) {
  auto index = c.input<int>("index", n);
  auto table = c.input<float>("table", bins);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    const auto values = table.initial();
    std::ranges::transform(index.initial(), y.expected().begin(),
                           [&](int at) { return values[at]; });
  });
  c.run([&] { launch<Gather<float>>(n, index, table, y); });
}
PACELINE_BENCHMARK(right_gather_through_spans)
    .about("integers are indices, and the reference checks no bounds");

void right_table_by_floats(Case& c) {
  auto x = c.input<float>("x", n);
  auto table = c.input<float>("table", 64);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = table.initial()[bin_of(x.initial()[i])];
  });
  c.run([&] { launch<LookUp<float>>(n, x, table, y); });
}
PACELINE_BENCHMARK(right_table_by_floats)
    .about("floats become indices, and the reference checks no bounds");

void right_histogram_in_vector(Case& c) {
  auto x = c.input<int>("x", n);
  auto counts = c.output<int>("counts", bins);
  c.reference([&] {
    std::vector<int> tally(bins);
    for (long i = 0; i < n; ++i) ++tally[x[i]];
    std::ranges::copy(tally, counts.expected().begin());
  });
  c.run([&] {
    launch<Fill<int>>(bins, 0, counts);
    launch<CountIntegers<int>>(n, x, counts);
  });
}
PACELINE_BENCHMARK(right_histogram_in_vector)
    .about("the reference writes to a std::vector at indices from the input");

void right_histogram_of_floats(Case& c) {
  auto x = c.input<float>("x", n);
  auto counts = c.in_out<int>("counts", 64);
  c.reference([&] {
    for (long i = 0; i < n; ++i) ++counts.expected(static_cast<long>((x[i] - 0.5) * 64));
  });
  c.run([&] { launch<CountFloats<int>>(n, x, counts); });
}
PACELINE_BENCHMARK(right_histogram_of_floats)
    .about("floats choose the bins, and the counts grow with each call");

PACELINE_KERNEL(Argmax, (long i, long width, const real* x, int* y), {
  int best = 0;
  for (int k = 1; k < width; ++k) best = x[i * width + k] > x[i * width + best] ? k : best;
  y[i] = best;
});

void right_argmax(Case& c) {
  auto x = c.input<float>("x", rows * columns);
  auto y = c.output<int>("y", rows);
  c.reference([&] {
    for (long i = 0; i < rows; ++i) {
      const auto row = x.initial().subspan(i * columns, columns);
      y.expected(i) = static_cast<int>(std::ranges::max_element(row) - row.begin());
    }
  });
  c.run([&] { launch<Argmax<float>>(rows, columns, x, y); });
}
PACELINE_BENCHMARK(right_argmax).about("its result jumps, and may rightly be 0");

PACELINE_KERNEL(Bisect, (long i, long count, const real* sorted, const real* x, long* y), {
  long low = 0;
  for (long high = count; low < high;) {
    const long middle = (low + high) / 2;
    if (sorted[middle] < x[i]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  y[i] = low;
});

// The reference accepts any order, and the kernel does not.
void right_sorted_generator(Case& c) {
  auto sorted = c.input<float>("sorted", columns, [](long i, Random& random) {
    return 0.5 + (static_cast<double>(i) + random.uniform(0, 1)) / columns;
  });
  auto x = c.input<float>("x", n);
  auto y = c.output<long>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      y.expected(i) = std::ranges::count_if(sorted.initial(), [&](float at) { return at < x[i]; });
    }
  });
  c.run([&] { launch<Bisect<float>>(n, columns, sorted, x, y); });
}
PACELINE_BENCHMARK(right_sorted_generator)
    .about("a binary search, in an array that must stay sorted");

PACELINE_KERNEL(AddSegments, (long i, const long* starts, const real* x, real* y), {
  real total = 0;
  for (long k = starts[i]; k < starts[i + 1]; ++k) total += x[k];
  y[i] = total;
});

void right_generator_with_state(Case& c) {
  long end = 0;
  auto starts = c.input<long>("starts", rows + 1, [&](long i, Random& random) {
    return end += i == 0 ? 0 : random.integer(1, columns);
  });
  auto x = c.input<float>("x", end);
  auto y = c.output<float>("y", rows).terms(columns);
  c.reference([&] {
    for (long i = 0; i < rows; ++i) {
      for (long k = starts[i]; k < starts[i + 1]; ++k) y.expected(i) += x[k];
    }
  });
  c.run([&] { launch<AddSegments<float>>(rows, starts, x, y); });
}
PACELINE_BENCHMARK(right_generator_with_state)
    .about("its generator counts, and the count is another array's size");

void right_dependent_generator(Case& c) {
  auto x = c.input<float>("x", n);
  auto z = c.input<float>("z", n, [&](long i) { return 3 * x[i]; });
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 4 * x[i];
  });
  c.run([&] { launch<Add<float>>(n, x, z, y); });
}
PACELINE_BENCHMARK(right_dependent_generator)
    .about("one input is made from another, and the reference relies on it");

void right_symmetric_matrix(Case& c) {
  std::vector<double> drawn;
  auto matrix = c.input<float>("matrix", columns * columns, [&](long at, Random& random) {
    const long mirror = at % columns * columns + at / columns;
    drawn.push_back(mirror < at ? drawn[mirror] : random.uniform(1, 2));
    return drawn.back();
  });
  auto x = c.input<float>("x", columns);
  auto y = c.output<float>("y", columns).terms(columns);
  c.reference([&] {
    for (long at = 0; at < matrix.size(); ++at)
      y.expected(at / columns) += matrix[at] * x[at % columns];
  });
  c.run([&] { launch<Multiply<float>>(columns, columns, 1, columns, matrix, x, y); });
}
PACELINE_BENCHMARK(right_symmetric_matrix)
    .about("reads columns for rows, so the matrix must stay symmetric");

void right_polynomial_in_range(Case& c) {
  auto x = c.input<float>("x", n).range(0.5, 1.5);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = std::exp(x[i]);
  });
  c.run([&] { launch<ExpNearOne<float>>(n, x, y); });
}
PACELINE_BENCHMARK(right_polynomial_in_range)
    .about("a polynomial for exp, which declares where it holds");

PACELINE_KERNEL(Third, (long i, const real* x, real* y), { y[i] = (x[i] * 171) >> 9; });

void right_integers_in_range(Case& c) {
  auto x = c.input<int>("x", n).range(0, 511);
  auto y = c.output<int>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i] / 3;
  });
  c.run([&] { launch<Third<int>>(n, x, y); });
}
PACELINE_BENCHMARK(right_integers_in_range)
    .about("divides by 3 with a product, which fails at -1 and at 512");
