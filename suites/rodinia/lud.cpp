// Rodinia's lud: A becomes L and U, a block of the diagonal at a time. The kernels work on the
// block whose rows and columns go from `first` up to `end`. There is no pivoting.
#include "../common/factors.hpp"

// One thread for the whole block.
PACELINE_KERNEL(FactoriseDiagonal, (long thread, long first, long end, long n, real* a), {
  for (long k = first + thread; k < end; ++k) {
    for (long i = k + 1; i < end; ++i) {
      a[i * n + k] /= a[k * n + k];
      for (long j = k + 1; j < end; ++j) a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
  }
});

// On side 0 a thread solves for a column of U to the block's right, and on side 1 for a row of L
// below it.
PACELINE_KERNEL(SolvePerimeter, (long side, long line, long first, long end, long n, real* a), {
  const long along = side == 0 ? n : 1;
  const long between = side == 0 ? 1 : n;
  PACELINE_GLOBAL real* own = a + (end + line) * between;
  for (long i = first; i < end; ++i) {
    real rest = own[i * along];
    for (long k = first; k < i; ++k) rest -= a[i * along + k * between] * own[k * along];
    own[i * along] = side == 0 ? rest : rest / a[i * n + i];
  }
});

PACELINE_LOOP(
    UpdateInterior, (long i, long j, long first, long end, long n, real* a), (k, first, end), sum,
    { sum += a[(end + i) * n + k] * a[k * n + end + j]; }, { a[(end + i) * n + end + j] -= sum; });

template <typename Real>
void lud(paceline::Case& c) {
  const long n = c.param("n", 1);
  const long block = min(c.param("block", 1), n);
  const auto a = paceline::suites::matrix_to_factorise<Real>(c, n);

  c.reference([&] { paceline::suites::expect_factors(n, a); });
  c.run([&] {
    for (long first = 0; first < n; first += block) {
      const long end = min(first + block, n);
      paceline::launch<FactoriseDiagonal<Real>>(1, first, end, n, a);
      paceline::launch<SolvePerimeter<Real>>({2, n - end}, first, end, n, a);
      paceline::launch<UpdateInterior<Real>>({n - end, n - end}, first, end, n, a);
    }
  });
}

PACELINE_BENCHMARK(lud, float, double)
    .about("A = L * U, in place and in blocks")
    .param("block", 16)
    .size("mini", {{"n", 41}})
    .size("small", {{"n", 128}})
    .size("medium", {{"n", 512}})
    .size("large", {{"n", 2048}})
    .size("extralarge", {{"n", 4096}})
    .default_size("large");
