// A tsunami, by the linear shallow-water equations on a staggered grid: heights are at the cells
// and flows at their faces. Land and the grid's border reflect the wave. Depths are given as
// g·depth·(Δt/Δx)², which must stay below one half.
#include <algorithm>
#include <vector>

#include "../common/arrays.hpp"

// The flows through a cell's east and south faces, each as deep as its shallower side.
PACELINE_KERNEL(Accelerate,
                (long i, long j, long rows, long columns, const real* depth, const real* height,
                 real* eastward, real* southward),
                {
                  const long at = i * columns + j;
                  const long east = j + 1 < columns ? at + 1 : at;
                  const long south = i + 1 < rows ? at + columns : at;
                  eastward[at] += min(depth[at], depth[east]) * (height[at] - height[east]);
                  southward[at] += min(depth[at], depth[south]) * (height[at] - height[south]);
                });

PACELINE_KERNEL(Rise,
                (long i, long j, long columns, const real* eastward, const real* southward,
                 real* height, real* highest),
                {
                  const long at = i * columns + j;
                  const real inflow =
                      (j > 0 ? eastward[at - 1] : 0) + (i > 0 ? southward[at - columns] : 0);
                  height[at] += inflow - (eastward[at] + southward[at]);
                  highest[at] = max(highest[at], height[at]);
                });

template <typename Real>
void wave(paceline::Case& c) {
  const long rows = c.param("rows", 4);
  const long columns = c.param("columns", 4);
  const long steps = c.param("steps", 1);
  const auto share = [](long index, long extent) {
    return static_cast<double>(index) / static_cast<double>(extent);
  };
  // A rough sea bed that rises to a coast in the east.
  auto depth = c.input<Real>("depth", rows * columns, [&](long at, paceline::Random& random) {
    const double slope = 0.9 - share(at % columns, columns) + random.uniform(-0.05, 0.05);
    return std::clamp(slope, 0.0, 0.4);
  });
  // An earthquake's uplift, on a rippled sea.
  auto height = c.in_out<Real>("height", rows * columns, [&](long at, paceline::Random& random) {
    const double distance =
        std::hypot(share(at / columns, rows) - 0.5, share(at % columns, columns) - 0.6);
    return std::exp(-100 * distance * distance) + random.uniform(-0.05, 0.05);
  });
  auto highest = c.output<Real>("highest", rows * columns);
  auto eastward = c.scratch<Real>("eastward", rows * columns);
  auto southward = c.scratch<Real>("southward", rows * columns);
  for (const auto& each : {height, highest}) each.terms(4 * steps).magnitude(1);
  c.bytes(9 * steps * rows * columns * sizeof(Real));

  // The wave equation that is left when the flows are eliminated: h'' = div(depth · grad h).
  c.reference([&] {
    const auto now = height.expected();
    const auto top = highest.expected();
    const auto deep = depth.initial();
    std::ranges::copy(now, top.begin());
    std::vector<double> speed(now.size());
    const auto pull = [&](long first, long end, long distance) {
      for (long at = first; at < end; ++at)
        speed[at] += std::min(deep[at], deep[at + distance]) * (now[at + distance] - now[at]);
    };
    for (long step = 0; step < steps; ++step) {
      c.parallel(rows, [&](long i) {
        const long first = i * columns;
        pull(first, first + columns - 1, 1);
        pull(first + 1, first + columns, -1);
        if (i > 0) pull(first, first + columns, -columns);
        if (i + 1 < rows) pull(first, first + columns, columns);
      });
      for (long at = 0; at < rows * columns; ++at)
        top[at] = std::max(top[at], now[at] += speed[at]);
    }
  });
  c.run([&] {
    paceline::launch<CopyAll<Real>>(rows * columns, height, highest);
    for (const auto& flow : {eastward, southward})
      paceline::launch<Fill<Real>>(rows * columns, 0, flow);
    for (long step = 0; step < steps; ++step) {
      paceline::launch<Accelerate<Real>>({rows, columns}, rows, columns, depth, height, eastward,
                                         southward);
      paceline::launch<Rise<Real>>({rows, columns}, columns, eastward, southward, height, highest);
    }
  });
}

PACELINE_BENCHMARK(wave, float)
    .about("a tsunami in shallow water")
    .size("mini", {{"rows", 24}, {"columns", 35}, {"steps", 10}})
    .size("small", {{"rows", 70}, {"columns", 90}, {"steps", 40}})
    .size("medium", {{"rows", 300}, {"columns", 400}, {"steps", 100}})
    .size("large", {{"rows", 1000}, {"columns", 1400}, {"steps", 200}})
    .size("extralarge", {{"rows", 2800}, {"columns", 3600}, {"steps", 500}})
    .default_size("large")
    .alias("n", {"rows", "columns"});
