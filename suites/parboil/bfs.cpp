// Parboil's bfs: the fewest edges from the first vertex to each other one, or -1.
#include "../common/searched_graph.hpp"
#include "inputs/generated.hpp"

PACELINE_KERNEL(Start, (long vertex, real* levels, real* claims, real* queue, real* tail), {
  levels[vertex] = vertex == 0 ? 0 : -1;
  claims[vertex] = vertex == 0 ? 1 : 0;
  if (vertex > 0) return;
  queue[0] = 0;
  tail[0] = 1;
});

// Launched over the frontier. The first thread to claim a neighbour puts it in the queue.
PACELINE_KERNEL(Expand,
                (long i, long head, real level, const real* starts, const real* targets,
                 real* levels, real* claims, real* queue, real* tail),
                {
                  const real vertex = queue[head + i];
                  for (real edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
                    const real next = targets[edge];
                    if (atomic_add(&claims[next], 1) != 0) continue;
                    levels[next] = level;
                    queue[atomic_add(&tail[0], 1)] = next;
                  }
                });

template <typename Index>
void bfs(paceline::Case& c) {
  const paceline::suites::SearchedGraph<Index> graph(c, paceline::suites::road_map);
  const long n = graph.levels.size();
  auto claims = c.scratch<Index>("claims", n);
  auto queue = c.scratch<Index>("queue", n);
  auto tail = c.scratch<Index>("tail", 1);

  c.reference([&] { graph.expect_levels(); });
  c.run([&] {
    paceline::launch<Start<Index>>(n, graph.levels, claims, queue, tail);
    for (long head = 0, end = 1, level = 1; head < end; ++level) {
      paceline::launch<Expand<Index>>(end - head, head, level, graph.starts, graph.targets,
                                      graph.levels, claims, queue, tail);
      head = std::exchange(end, tail.read(0));
    }
  });
}

PACELINE_BENCHMARK(bfs, int)
    .about("breadth-first search of a road map, or of a Matrix Market file")
    .size("mini", {{"n", 400}})
    .size("small", {{"n", 10'000}})
    .size("medium", {{"n", 250'000}})
    .size("large", {{"n", 2'000'000}})
    .size("extralarge", {{"n", 16'000'000}})
    .default_size("large")
    .alternative("file", {"n"});
