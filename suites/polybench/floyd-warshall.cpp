// PolyBench's floyd-warshall: the shortest paths between all pairs of n vertices.
#include <deque>
#include <vector>

#include "../common/arrays.hpp"

// Row k and column k, which all threads read, never get shorter in this step.
PACELINE_KERNEL(Through, (long i, long j, long k, long n, real* paths), {
  const real detour = paths[i * n + k] + paths[k * n + j];
  if (detour < paths[i * n + j]) paths[i * n + j] = detour;
});

template <typename Length>
void floyd_warshall(paceline::Case& c) {
  const long n = c.param("n", 1);
  constexpr long no_path = 1'000'000'000;  // two of them still fit
  constexpr long mean_degree = 6;
  auto edges = c.input<Length>("edges", n * n, [&](long at, paceline::Random& random) {
    if (at / n == at % n) return 0L;
    return random.integer(1, n) <= mean_degree ? random.integer(1, 1000) : no_path;
  });
  auto paths = c.output<Length>("paths", n * n);
  c.bytes(n * n * n * sizeof(Length));

  // Bellman-Ford with a queue, from each vertex.
  c.reference([&] {
    std::vector<std::vector<long>> neighbours(n);
    for (long at = 0; at < n * n; ++at) {
      paths.expected(at) = no_path;
      if (edges[at] != no_path) neighbours[at / n].push_back(at % n);
    }
    c.parallel(n, [&](long source) {
      const auto lengths = paths.expected().subspan(source * n, n);
      lengths[source] = 0;
      for (std::deque<long> queue{source}; !queue.empty(); queue.pop_front()) {
        const long from = queue.front();
        for (const long to : neighbours[from]) {
          if (lengths[from] + edges[from * n + to] >= lengths[to]) continue;
          lengths[to] = lengths[from] + edges[from * n + to];
          queue.push_back(to);
        }
      }
    });
  });
  c.run([&] {
    paceline::launch<CopyAll<Length>>(n * n, edges, paths);
    for (long k = 0; k < n; ++k) paceline::launch<Through<Length>>({n, n}, k, n, paths);
  });
}

PACELINE_BENCHMARK(floyd_warshall, int)
    .name("floyd-warshall")
    .about("all shortest paths of a graph")
    .size("mini", {{"n", 60}})
    .size("small", {{"n", 180}})
    .size("medium", {{"n", 500}})
    .size("large", {{"n", 2800}})
    .size("extralarge", {{"n", 5600}})
    .default_size("large");
