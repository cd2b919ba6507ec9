// Rodinia's hotspot: a chip's temperature over time. Each cell is heated by its power, and conducts
// to its four neighbours and to the heat sink. Temperatures count from the sink's.
#include <algorithm>
#include <vector>

#include "../common/arrays.hpp"

// No heat leaves through the chip's sides: there, a cell is its own neighbour.
PACELINE_KERNEL(Conduct,
                (long i, long j, long rows, long columns, real across, real down, real sink,
                 const real* power, const real* from, real* to),
                {
                  const long at = i * columns + j;
                  const real beside =
                      from[j > 0 ? at - 1 : at] + from[j + 1 < columns ? at + 1 : at];
                  const real above = from[i > 0 ? at - columns : at];
                  const real below = from[i + 1 < rows ? at + columns : at];
                  const real kept = 1 - 2 * across - 2 * down - sink;
                  to[at] =
                      kept * from[at] + across * beside + down * (above + below) + sink * power[at];
                });

template <typename Real>
void hotspot(paceline::Case& c) {
  const long rows = c.param("rows", 1);
  const long columns = c.param("columns", 1);
  const long steps = c.param("steps", 1);
  // The share of a difference in temperature that flows in one step.
  constexpr double across = 0.1875;
  constexpr double down = 0.125;
  constexpr double sink = 0.0078125;
  // In the unit that makes it the cell's final temperature, were there no neighbours.
  auto power = c.input<Real>("power", rows * columns);
  auto temperature = c.in_out<Real>("temperature", rows * columns).terms(6 * steps);
  auto spare = c.scratch<Real>("spare", rows * columns);
  c.bytes(3 * steps * rows * columns * sizeof(Real));

  // By the heat that crosses each face, which one cell loses and the other gains.
  c.reference([&] {
    const auto now = temperature.expected();
    const auto heating = power.initial();
    std::vector<double> gains(now.size());
    const auto exchange = [&](long first, long end, long distance, double share) {
      for (long at = first; at < end; ++at) gains[at] += share * (now[at + distance] - now[at]);
      for (long at = first; at < end; ++at)
        gains[at + distance] -= share * (now[at + distance] - now[at]);
    };
    for (long step = 0; step < steps; ++step) {
      for (long at = 0; at < rows * columns; ++at) gains[at] = sink * (heating[at] - now[at]);
      for (long i = 0; i < rows; ++i) {
        exchange(i * columns, (i + 1) * columns - 1, 1, across);
        if (i + 1 < rows) exchange(i * columns, (i + 1) * columns, columns, down);
      }
      for (long at = 0; at < rows * columns; ++at) now[at] += gains[at];
    }
  });
  c.run([&] {
    paceline::suites::alternate(steps, temperature, spare, [&](const auto& from, const auto& to) {
      paceline::launch<Conduct<Real>>({rows, columns}, rows, columns, across, down, sink, power,
                                      from, to);
    });
  });
}

PACELINE_BENCHMARK(hotspot, float, double)
    .about("the temperature of a chip, step by step")
    .size("mini", {{"rows", 20}, {"columns", 27}, {"steps", 5}})
    .size("small", {{"rows", 64}, {"columns", 70}, {"steps", 20}})
    .size("medium", {{"rows", 512}, {"columns", 512}, {"steps", 60}})
    .size("large", {{"rows", 1024}, {"columns", 1024}, {"steps", 100}})
    .size("extralarge", {{"rows", 4096}, {"columns", 4096}, {"steps", 100}})
    .default_size("large")
    .alias("n", {"rows", "columns"});
