// Parboil's cutcp: the short-range Coulomb potential of a box of water, on a lattice of n³ points.
// An atom at the distance r adds q/r · (1 - r²/cutoff²)². Lengths are in ångström.
#include <vector>

#include "../common/arrays.hpp"

constexpr double lattice_step = 0.5;
constexpr double cutoff = 12;
constexpr double bin_width = 4;
constexpr long points_per_bin = 8;
constexpr long bins_in_reach = 3;

// Atoms are sorted by bin, so that the bins of one row are one range. Each is x, y, z and charge.
PACELINE_KERNEL(Potential,
                (long i, long j, long k, long n, long bins, long per_bin, long reach, real spacing,
                 real limit_squared, const int* starts, const real* atoms, real* potential),
                {
                  const long left = max(k / per_bin - reach, 0L);
                  const long right = min(k / per_bin + reach + 1, bins);
                  real sum = 0;
                  for (long z = max(i / per_bin - reach, 0L);
                       z < min(i / per_bin + reach + 1, bins); ++z) {
                    for (long y = max(j / per_bin - reach, 0L);
                         y < min(j / per_bin + reach + 1, bins); ++y) {
                      const long row = (z * bins + y) * bins;
                      for (long atom = starts[row + left]; atom < starts[row + right]; ++atom) {
                        const real dx = atoms[4 * atom] - spacing * (real)k;
                        const real dy = atoms[4 * atom + 1] - spacing * (real)j;
                        const real dz = atoms[4 * atom + 2] - spacing * (real)i;
                        const real squared = dx * dx + dy * dy + dz * dz;
                        if (squared >= limit_squared) continue;
                        const real fade = 1 - squared / limit_squared;
                        sum += atoms[4 * atom + 3] / sqrt(squared) * fade * fade;
                      }
                    }
                  }
                  potential[(i * n + j) * n + k] = sum;
                });

// Bin after bin, with two molecules in each on average: the density of water.
struct WaterBox {
  WaterBox(long bins, paceline::Random random) {
    for (long bin = 0; bin < bins * bins * bins; ++bin) {
      const long count = 3 * random.integer(1, 3);
      for (long atom = 0; atom < count; ++atom) {
        for (const long cell : {bin % bins, bin / bins % bins, bin / bins / bins}) {
          atoms.push_back(bin_width * (static_cast<double>(cell) + random.uniform(0, 1)));
        }
        atoms.push_back(atom % 3 == 0 ? -0.834 : 0.417);
      }
      starts.push_back(std::ssize(atoms) / 4);
    }
  }

  std::vector<double> atoms;
  std::vector<long> starts{0};
};

// For the reference: one atom's share of a plane of n² points, which lies `dz` from it.
inline void spread(double x, double y, double dz, double charge, long n, std::span<double> plane) {
  const auto first = [](double at) { return max(0L, std::lround((at - cutoff) / lattice_step)); };
  const auto last = [&](double at) {
    return min(n - 1, std::lround((at + cutoff) / lattice_step));
  };
  for (long j = first(y), bottom = last(y); j <= bottom; ++j) {
    for (long k = first(x), right = last(x); k <= right; ++k) {
      const double dx = x - lattice_step * static_cast<double>(k);
      const double dy = y - lattice_step * static_cast<double>(j);
      const double r = std::sqrt(dx * dx + dy * dy + dz * dz);
      if (r < cutoff) plane[j * n + k] += charge / r * std::pow(1 - r * r / (cutoff * cutoff), 2);
    }
  }
}

template <typename Real>
void cutcp(paceline::Case& c) {
  const long n = c.param("n", 1);
  const long bins = (n + points_per_bin - 1) / points_per_bin;
  constexpr long atoms_in_reach = 680;
  auto potential = c.output<Real>("potential", n * n * n).terms(atoms_in_reach).magnitude(1);
  potential.on_device();  // a size that cannot fit is refused before its atoms are made
  const WaterBox water(bins, c.random("atoms"));
  auto atoms = paceline::suites::input_from<Real>(c, "atoms", water.atoms);
  auto starts = paceline::suites::input_from<int>(c, "starts", water.starts);

  c.reference([&] {
    c.parallel(n, [&](long i) {
      for (long at = 0; at < atoms.size(); at += 4) {
        const double dz = atoms[at + 2] - lattice_step * static_cast<double>(i);
        if (std::abs(dz) >= cutoff) continue;
        spread(atoms[at], atoms[at + 1], dz, atoms[at + 3], n,
               potential.expected().subspan(i * n * n));
      }
    });
  });
  c.run([&] {
    paceline::launch<Potential<Real>>({n, n, n}, n, bins, points_per_bin, bins_in_reach,
                                      lattice_step, cutoff * cutoff, starts, atoms, potential);
  });
}

PACELINE_BENCHMARK(cutcp, float)
    .about("the Coulomb potential within a cutoff, on a lattice")
    .size("mini", {{"n", 12}})
    .size("small", {{"n", 36}})
    .size("medium", {{"n", 64}})
    .size("large", {{"n", 112}})
    .size("extralarge", {{"n", 208}})
    .default_size("large");
