// Monte Carlo transport of n neutrons through a cube of cells, by delta tracking (Woodcock, 1965).
// A neutron flies an exponential distance, and may then scatter into a new direction and a lower
// energy group, or be absorbed. It ends when it is absorbed or leaves the cube.
//
// All is in whole numbers, with 1024 to a cell's side, and a neutron's random numbers are hashes of
// its seed. So every back end follows the same histories, and the tallies are exact.
#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "../common/arrays.hpp"
#include "mixing.hpp"

constexpr long materials = 4;
constexpr long groups = 8;

// `flights` has 1024 lengths, and `directions` 1024 unit vectors times 1024. For each material and
// group, `chances` has that of absorption and that of any collision, out of 1024. An outcome is
// twice the neutron's flights, plus 1 if it escaped.
PACELINE_KERNEL(Follow,
                (long i, int side, int groups, const uint32_t* seeds, const uint8_t* material,
                 const int* flights, const int* directions, const int* chances, real* collisions,
                 real* outcomes),
                {
                  uint32_t counter = seeds[i];
                  int x = side * 512;
                  int y = x;
                  int z = x;
                  int heading = (int)(mixed_bits(counter) & 1023);
                  int group = 0;
                  for (real flown = 1;; ++flown) {
                    counter += 0x9e3779b9U;
                    const uint32_t bits = mixed_bits(counter);
                    const int length = flights[bits & 1023];
                    x += length * directions[3L * heading] / 1024;
                    y += length * directions[3L * heading + 1] / 1024;
                    z += length * directions[3L * heading + 2] / 1024;
                    if (min(x, min(y, z)) < 0 || max(x, max(y, z)) >= side * 1024) {
                      outcomes[i] = 2 * flown + 1;
                      break;
                    }
                    const int cell = (z / 1024 * side + y / 1024) * side + x / 1024;
                    const int row = 2 * (material[cell] * groups + group);
                    const int fate = (int)((bits >> 10) & 1023);
                    if (fate >= chances[row + 1]) continue;
                    atomic_add(&collisions[cell], 1);
                    if (fate < chances[row]) {
                      outcomes[i] = 2 * flown;
                      break;
                    }
                    heading = (int)((bits >> 20) & 1023);
                    if (bits >> 30 == 0) group = min(group + 1, groups - 1);
                  }
                });

struct TransportTables {
  TransportTables() {
    for (int i = 0; i < 1024; ++i) {
      const double share = (i + 0.5) / 1024;
      flights.push_back(static_cast<int>(-2048 * std::log(share)));  // two cells on average
      // A Fibonacci spiral covers the sphere evenly.
      const double z = 2 * share - 1;
      const double radius = std::sqrt(1 - z * z);
      const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
      for (const double part : {radius * std::cos(angle), radius * std::sin(angle), z})
        directions.push_back(static_cast<int>(1024 * part));
    }
    // Slow neutrons are absorbed more readily.
    for (int material = 0; material < materials; ++material) {
      for (int group = 0; group < groups; ++group) {
        chances.insert(chances.end(),
                       {(1 + material) * (1 + group), 400 + 150 * material + 20 * group});
      }
    }
  }

  std::vector<int> flights;
  std::vector<int> directions;
  std::vector<int> chances;
};

// The reference moves all neutrons by one flight at a time, and drops those that have ended.
struct Neutron {
  enum class Event { none, scattered, absorbed, escaped };

  Event fly(uint32_t bits, long side, const TransportTables& tables,
            std::span<const uint8_t> material) {
    cell = 0;
    for (const int axis : {2, 1, 0}) {
      place[axis] += tables.flights[bits % 1024] * tables.directions[3L * heading + axis] / 1024;
      if (place[axis] < 0 || place[axis] / 1024 >= side) return Event::escaped;
      cell = cell * side + place[axis] / 1024;
    }
    const long row = material[cell] * groups + group;
    const long fate = bits / 1024 % 1024;
    if (fate < tables.chances.at(2 * row)) return Event::absorbed;
    if (fate >= tables.chances.at(2 * row + 1)) return Event::none;
    heading = bits / 1024 / 1024 % 1024;
    if (bits < 1U << 30 && group + 1 < groups) ++group;
    return Event::scattered;
  }

  long number;
  std::array<long, 3> place;
  long heading;
  long group = 0;
  long cell = 0;
};

template <typename Count>
void transport(paceline::Case& c) {
  using paceline::suites::input_from;
  const long n = c.param("n", 1);
  const long side = c.param("side", 2);
  if (side > 1024 || n > 1L << 28) paceline::Case::refuse("side must be at most 1024, and n 256Mi");
  const TransportTables tables;
  auto seeds = c.input<uint32_t>("seeds", n, [](paceline::Random& random) { return random(); });
  auto material = c.input<uint8_t>("material", side * side * side, [](paceline::Random& random) {
    return random.integer(0, materials - 1);
  });
  auto flights = input_from<int>(c, "flights", tables.flights);
  auto directions = input_from<int>(c, "directions", tables.directions);
  auto chances = input_from<int>(c, "chances", tables.chances);
  auto collisions = c.output<Count>("collisions", material.size());
  auto outcomes = c.output<Count>("outcomes", n);

  c.reference([&] {
    const auto seed = seeds.initial();
    const auto cells = material.initial();
    std::vector<Neutron> alive;
    alive.reserve(n);
    for (long i = 0; i < n; ++i)
      alive.push_back({i, {512 * side, 512 * side, 512 * side}, mixed_bits(seed[i]) % 1024});
    for (uint32_t flight = 1; !alive.empty(); ++flight) {
      std::size_t kept = 0;
      for (Neutron& neutron : alive) {
        using Event = Neutron::Event;
        const uint32_t bits = mixed_bits(seed[neutron.number] + flight * 0x9e3779b9U);
        const Event event = neutron.fly(bits, side, tables, cells);
        if (event == Event::scattered || event == Event::absorbed)
          ++collisions.expected(neutron.cell);
        if (event == Event::none || event == Event::scattered) {
          alive[kept++] = neutron;
        } else {
          outcomes.expected(neutron.number) = 2 * flight + (event == Event::escaped ? 1 : 0);
        }
      }
      alive.resize(kept);
    }
  });
  c.run([&] {
    paceline::launch<Fill<Count>>(collisions.size(), 0, collisions);
    paceline::launch<Follow<Count>>(n, side, groups, seeds, material, flights, directions, chances,
                                    collisions, outcomes);
  });
}

PACELINE_BENCHMARK(transport, int)
    .about("Monte Carlo transport of neutrons")
    .size("mini", {{"n", 500}, {"side", 9}})
    .size("small", {{"n", 5000}, {"side", 20}})
    .size("medium", {{"n", 50'000}, {"side", 64}})
    .size("large", {{"n", 500'000}, {"side", 64}})
    .size("extralarge", {{"n", 8'000'000}, {"side", 128}})
    .default_size("large");
