// A right kernel, whose check has the weakness that `weakness` names.
#include <paceline/paceline.hpp>

PACELINE_KERNEL(Accumulate, (long i, const real* x, real* y), { y[i] += x[i]; });

void accumulate(paceline::Case& c) {
  const long n = 100;
  const std::string weakness = c.text("weakness");
  auto x = c.input<float>("x", n, [&](long i) {
    const bool is_tiny = weakness == "tiny-change" || (weakness == "tiny-end" && i == n - 1);
    return is_tiny ? 1e-4 : 10;
  });
  auto y = c.in_out<float>("y", n).tolerance(weakness == "coarse" ? 0.02 : 1e-3);
  if (weakness == "loose") y.tolerance(0.7);
  if (weakness != "no-reference") {
    c.reference([&] {
      for (long i = 0; i < n; ++i) y.expected(i) += x[i];
    });
  }
  c.run([&] { paceline::launch<Accumulate<float>>(n, x, y); });
}
PACELINE_BENCHMARK(accumulate).param("weakness", "none");
