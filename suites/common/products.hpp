// Element-wise products of two vectors, for mgBench and the OpenMP examples.
#pragma once

#include <paceline/paceline.hpp>

PACELINE_KERNEL(Multiply, (long i, const real* a, const real* b, real* p), { p[i] = a[i] * b[i]; });

#define PRODUCT_SIZES                          \
  size("mini", {{"n", 1000}})                  \
      .size("small", {{"n", 8192}})            \
      .size("medium", {{"n", 1L << 20}})       \
      .size("large", {{"n", 16L << 20}})       \
      .size("extralarge", {{"n", 128L << 20}}) \
      .default_size("large")

namespace paceline::suites {

// Declares the arrays and the reference of p = a·b, and gives the call.
template <typename Real>
auto one_product(Case& c) {
  const long n = c.param("n", 1);
  const auto a = c.input<Real>("a", n);
  const auto b = c.input<Real>("b", n);
  const auto p = c.output<Real>("p", n);
  c.bytes(3 * n * sizeof(Real));
  c.flops(n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) p.expected(i) = a[i] * b[i];
  });
  return [=] { launch<Multiply<Real>>(n, a, b, p); };
}

}  // namespace paceline::suites
