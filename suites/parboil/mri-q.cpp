// Parboil's mri-q: Q(x) = Σ |φ(k)|² · exp(2πi k·x) over the samples k of a radial scan, for n³
// voxels.
#include <array>
#include <complex>

#include "../common/arrays.hpp"
#include "inputs/radial_scan.hpp"

PACELINE_KERNEL(Power, (long sample, const real* phi, real* powers), {
  powers[sample] = phi[2 * sample] * phi[2 * sample] + phi[2 * sample + 1] * phi[2 * sample + 1];
});

// `places` holds every voxel's x, then every y, then every z. Whole turns are dropped first, since
// a large angle sends sin and cos down a slow path.
PACELINE_KERNEL(SumWaves,
                (long voxel, long voxels, long samples, real turn, const real* places,
                 const real* k, const real* powers, real* q),
                {
                  const real x = places[voxel];
                  const real y = places[voxels + voxel];
                  const real z = places[2 * voxels + voxel];
                  real cosines = 0;
                  real sines = 0;
                  for (long s = 0; s < samples; ++s) {
                    const real turns = k[3 * s] * x + k[3 * s + 1] * y + k[3 * s + 2] * z;
                    const real phase = turn * (turns - floor(turns));
                    cosines += powers[s] * cos(phase);
                    sines += powers[s] * sin(phase);
                  }
                  q[voxel] = cosines;
                  q[voxels + voxel] = sines;
                });

template <typename Real>
void mri_q(paceline::Case& c) {
  const long n = c.param("n", 1);
  const long samples = c.param("samples", 1);
  const long voxels = n * n * n;
  const auto side = static_cast<double>(n);
  constexpr double turn = 2 * std::numbers::pi;
  auto phi = c.input<Real>("phi", 2 * samples);
  auto powers = c.scratch<Real>("powers", samples);
  // A term's error is its power, about 2, times that of its phase, which reaches about 2n.
  auto q = c.output<Real>("Q", 2 * voxels).terms(samples).magnitude(4 * side);
  auto places = c.input<Real>("places", 3 * voxels, [&](long i) {
    const std::array index{i % n, i / n % n, i / n / n % n};
    return static_cast<double>(index.at(i / voxels)) / side - 0.5;
  });
  auto k = paceline::suites::input_from<Real>(
      c, "k", paceline::suites::radial_scan(samples, n, side / 2, c.random("scan")));

  // The voxels are a product of three axes, so each wave is a product of three factors.
  c.reference([&] {
    std::vector<std::complex<double>> factors(samples * 3 * n);
    for (long at = 0; at < samples * 3 * n; ++at)
      factors[at] = std::polar(1.0, turn * k[at / n] * places[at % n]);
    c.parallel(n * n, [&](long line) {
      const auto real_parts = q.expected().subspan(line * n);
      const auto imaginary_parts = real_parts.subspan(voxels);
      for (long s = 0; s < samples; ++s) {
        const auto along = std::span(factors).subspan(s * 3 * n);
        const auto shared = std::norm(std::complex(phi[2 * s], phi[2 * s + 1])) *
                            along[n + line % n] * along[2 * n + line / n];
        for (long x = 0; x < n; ++x) {
          const std::complex<double> wave = shared * along[x];
          real_parts[x] += wave.real();
          imaginary_parts[x] += wave.imag();
        }
      }
    });
  });
  c.run([&] {
    paceline::launch<Power<Real>>(samples, phi, powers);
    paceline::launch<SumWaves<Real>>(voxels, voxels, samples, turn, places, k, powers, q);
  });
}

PACELINE_BENCHMARK(mri_q, float)
    .name("mri-q")
    .about("the scanner's matrix Q for MRI reconstruction")
    .size("mini", {{"n", 6}, {"samples", 60}})
    .size("small", {{"n", 16}, {"samples", 256}})
    .size("medium", {{"n", 32}, {"samples", 3072}})
    .size("large", {{"n", 64}, {"samples", 2048}})
    .size("extralarge", {{"n", 128}, {"samples", 2048}})
    .default_size("large");
