// p = a·b and then p += c·d, element by element.
#pragma once

#include "../common/products.hpp"

PACELINE_KERNEL(AddProduct, (long i, const real* a, const real* b, real* p),
                { p[i] += a[i] * b[i]; });

namespace paceline::suites {

template <typename Real>
struct TwoProducts {
  explicit TwoProducts(Case& of)
      : n(of.param("n", 1)),
        a(of.input<Real>("a", n)),
        b(of.input<Real>("b", n)),
        c(of.input<Real>("c", n)),
        d(of.input<Real>("d", n)),
        p(of.output<Real>("p", n).terms(2)) {
    of.bytes(5 * n * sizeof(Real));
    of.flops(3 * n);
    of.reference([&] {
      for (long i = 0; i < n; ++i) p.expected(i) = a[i] * b[i] + c[i] * d[i];
    });
  }

  // The time includes the upload of the four factors, and one download of p.
  void run_on_device(Case& of) const {
    of.run_with_transfers([&] {
      launch<Multiply<Real>>(n, a, b, p);
      launch<AddProduct<Real>>(n, c, d, p);
    });
  }

  long n;
  Buffer<Real> a;
  Buffer<Real> b;
  Buffer<Real> c;
  Buffer<Real> d;
  Buffer<Real> p;
};

}  // namespace paceline::suites
