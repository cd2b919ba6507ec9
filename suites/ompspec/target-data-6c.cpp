// OMPSpec's target-data-6c: as target-data-2c if n is above a threshold. Otherwise the host does
// the work, and nothing is moved.
#include <vector>

#include "two_products.hpp"

template <typename Real>
void choose_by_size(paceline::Case& c) {
  const paceline::suites::TwoProducts<Real> products(c);
  const long n = products.n;
  if (n > c.param("threshold", 0)) {
    products.run_on_device(c);
    return;
  }

  const auto a = products.a.initial();
  const auto b = products.b.initial();
  const auto second_a = products.c.initial();
  const auto second_b = products.d.initial();
  std::vector<Real> p(n);
  const auto multiply = [&] {
    for (long i = 0; i < n; ++i) p[i] = a[i] * b[i];
    for (long i = 0; i < n; ++i) p[i] += second_a[i] * second_b[i];
  };
  const auto report_and_clear = [&] {
    products.p.write(p.data());
    p.assign(n, 0);
  };
  paceline::report_host_work();
  c.run_on_host(max(1L, 65'536 / n), multiply, report_and_clear);
}

PACELINE_BENCHMARK(choose_by_size, float, double)
    .name("target-data-6c")
    .about("target-data-2c above a threshold of n, and otherwise on the host")
    .param("threshold", 4096)
    .PRODUCT_SIZES;
