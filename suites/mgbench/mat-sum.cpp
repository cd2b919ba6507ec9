// mgBench's mat-sum: C = A + B, launched over rows and columns.
#include <paceline/paceline.hpp>

PACELINE_KERNEL(AddMatrices, (long i, long j, long n, const real* a, const real* b, real* c),
                { c[i * n + j] = a[i * n + j] + b[i * n + j]; });

template <typename Real>
void mat_sum(paceline::Case& c) {
  const long n = c.param("n", 1);
  auto a = c.input<Real>("A", n * n);
  auto b = c.input<Real>("B", n * n);
  auto sums = c.output<Real>("C", n * n);
  c.bytes(3 * n * n * sizeof(Real));
  c.flops(n * n);

  c.reference([&] {
    for (long at = 0; at < n * n; ++at) sums.expected(at) = a[at] + b[at];
  });
  c.run([&] { paceline::launch<AddMatrices<Real>>({n, n}, n, a, b, sums); });
}

PACELINE_BENCHMARK(mat_sum, float, double)
    .name("mat-sum")
    .about("C = A + B")
    .size("mini", {{"n", 33}})
    .size("small", {{"n", 130}})
    .size("medium", {{"n", 1000}})
    .size("large", {{"n", 4096}})
    .size("extralarge", {{"n", 9600}})
    .default_size("large");
