// Parboil's lbm: flow round obstacles in a cavity with a moving lid, by the lattice Boltzmann
// method with 19 velocities and one relaxation time. Each velocity has an array of its own.
#include <array>
#include <vector>

#include "../common/arrays.hpp"

// A fluid cell pulls what streams into it, or what a solid neighbour bounces back, and collides it.
// Velocity 18 - q is the opposite of q. A cell's kind is 0 for fluid, 1 for a wall, 2 for the lid.
PACELINE_KERNEL(StreamCollide,
                (long z, long y, long x, long nx, long ny, long cells, real omega, real lid_speed,
                 const int* moves, const real* weights, const uint8_t* kinds, const real* from,
                 real* to),
                {
                  const long at = ((z + 1) * ny + y + 1) * nx + x + 1;
                  if (kinds[at] != 0) return;
                  real f[19];  // NOLINT(modernize-avoid-c-arrays): OpenCL C has no other
                  real density = 0;
                  real ux = 0;
                  real uy = 0;
                  real uz = 0;
                  for (long q = 0; q < 19; ++q) {
                    const long source =
                        at - (moves[3 * q + 2] * ny + moves[3 * q + 1]) * nx - moves[3 * q];
                    f[q] = from[kinds[source] == 0 ? q * cells + source : (18 - q) * cells + at];
                    if (kinds[source] == 2) f[q] += 6 * weights[q] * (real)moves[3 * q] * lid_speed;
                    density += f[q];
                    ux += (real)moves[3 * q] * f[q];
                    uy += (real)moves[3 * q + 1] * f[q];
                    uz += (real)moves[3 * q + 2] * f[q];
                  }
                  ux /= density;
                  uy /= density;
                  uz /= density;
                  const real at_rest = 1 - (ux * ux + uy * uy + uz * uz) * 3 / 2;
                  for (long q = 0; q < 19; ++q) {
                    const real along = 3 * ((real)moves[3 * q] * ux + (real)moves[3 * q + 1] * uy +
                                            (real)moves[3 * q + 2] * uz);
                    const real balance =
                        weights[q] * density * (at_rest + along + along * along / 2);
                    to[q * cells + at] = f[q] + omega * (balance - f[q]);
                  }
                });

constexpr double relaxation = 1.75;
constexpr double lid_velocity = 0.0625;

struct Velocity {
  std::array<int, 3> move;
  double weight;
};

inline std::vector<Velocity> d3q19() {
  constexpr std::array weights{1.0 / 3, 1.0 / 18, 1.0 / 36};
  std::vector<Velocity> velocities;
  for (int corner = 0; corner < 27; ++corner) {
    const std::array move{corner % 3 - 1, corner / 3 % 3 - 1, corner / 9 - 1};
    const int axes = std::abs(move[0]) + std::abs(move[1]) + std::abs(move[2]);
    if (axes < 3) velocities.push_back({move, weights.at(axes)});
  }
  return velocities;
}

// The reference pushes each cell's contents to its neighbours, and collides in a second pass.
struct Cavity {
  long nx;
  long ny;
  std::span<const uint8_t> kinds;
  std::vector<Velocity> velocities;

  void push(long at, std::span<const double> from, std::span<double> to) const {
    const long cells = std::ssize(kinds);
    for (long q = 0; q < 19; ++q) {
      const auto& [move, weight] = velocities[q];
      const long target = at + move[0] + nx * (move[1] + ny * move[2]);
      const double drag = kinds[target] == 2 ? 6 * weight * move[0] * lid_velocity : 0;
      to[kinds[target] == 0 ? q * cells + target : (18 - q) * cells + at] =
          from[q * cells + at] - drag;
    }
  }

  void collide(long at, std::span<const double> from, std::span<double> to) const {
    const long cells = std::ssize(kinds);
    double mass = 0;
    std::array<double, 3> momentum{};
    for (long q = 0; q < 19; ++q) {
      mass += from[q * cells + at];
      for (int axis = 0; axis < 3; ++axis)
        momentum[axis] += velocities[q].move[axis] * from[q * cells + at];
    }
    const auto [px, py, pz] = momentum;
    for (long q = 0; q < 19; ++q) {
      const auto& [move, weight] = velocities[q];
      const double along = move[0] * px + move[1] * py + move[2] * pz;
      const double second_order = 4.5 * along * along - 1.5 * (px * px + py * py + pz * pz);
      const double balance = weight * (mass + 3 * along + second_order / mass);
      to[q * cells + at] = (1 - relaxation) * from[q * cells + at] + relaxation * balance;
    }
  }

  void advance(long steps, std::span<double> f) const {
    std::vector<double> streamed(f.size());
    const auto for_fluid = [&](auto visit) {
      paceline::Case::parallel(std::ssize(kinds) / nx, [&](long row) {
        for (long at = row * nx; at < (row + 1) * nx; ++at) {
          if (kinds[at] == 0) visit(at);
        }
      });
    };
    for (long t = 0; t < steps; ++t) {
      for_fluid([&](long at) { push(at, f, streamed); });
      for_fluid([&](long at) { collide(at, streamed, f); });
    }
  }
};

template <typename Real>
void lbm(paceline::Case& c) {
  const long steps = c.param("steps", 1);
  const long nx = c.param("nx", 3);
  const long ny = c.param("ny", 3);
  const long nz = c.param("nz", 3);
  const long cells = nx * ny * nz;
  std::vector<Velocity> velocities = d3q19();
  for (Velocity& each : velocities) each.weight = static_cast<Real>(each.weight);
  auto moves =
      c.input<int>("moves", 3L * 19, [&](long i) { return velocities[i / 3].move[i % 3]; });
  auto weights = c.input<Real>("weights", 19, [&](long q) { return velocities[q].weight; });
  auto kinds = c.input<uint8_t>("kinds", cells, [&](long at, paceline::Random& random) {
    const auto is_end = [](long index, long extent) { return index == 0 || index == extent - 1; };
    if (at / nx / ny == nz - 1) return 2;
    const bool is_wall = at < nx * ny || is_end(at % nx, nx) || is_end(at / nx % ny, ny);
    return is_wall || random.uniform(0, 1) < 0.02 ? 1 : 0;
  });
  auto f = c.in_out<Real>("f", 19 * cells, [&](long at, paceline::Random& random) {
    return velocities[at / cells].weight * random.uniform(0.98, 1.02);
  });
  f.terms(19 * steps);
  auto spare = c.scratch<Real>("spare", 19 * cells);
  c.bytes(steps * 2 * 19 * (nx - 2) * (ny - 2) * (nz - 2) * sizeof(Real));

  c.reference([&] { Cavity{nx, ny, kinds.initial(), velocities}.advance(steps, f.expected()); });
  c.run([&] {
    paceline::suites::alternate(steps, f, spare, [&](const auto& from, const auto& to) {
      paceline::launch<StreamCollide<Real>>({nz - 2, ny - 2, nx - 2}, nx, ny, cells, relaxation,
                                            lid_velocity, moves, weights, kinds, from, to);
    });
  });
}

PACELINE_BENCHMARK(lbm, float, double)
    .about("fluid flow by the lattice Boltzmann method")
    .size("mini", {{"steps", 5}, {"nx", 8}, {"ny", 9}, {"nz", 10}})
    .size("small", {{"steps", 10}, {"nx", 20}, {"ny", 20}, {"nz", 25}})
    .size("medium", {{"steps", 20}, {"nx", 60}, {"ny", 60}, {"nz", 75}})
    .size("large", {{"steps", 20}, {"nx", 120}, {"ny", 120}, {"nz", 150}})
    .size("extralarge", {{"steps", 100}, {"nx", 120}, {"ny", 120}, {"nz", 150}})
    .default_size("large")
    .alias("n", {"nx", "ny", "nz"});
