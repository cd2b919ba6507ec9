// Rodinia's bfs: the fewest edges from the first vertex to each other one, or -1. The frontier is a
// mask over all vertices, so every level looks at each of them.
#include "../common/searched_graph.hpp"

PACELINE_KERNEL(StartMasks, (long vertex, real* levels, real* frontier, real* marks), {
  levels[vertex] = vertex == 0 ? 0 : -1;
  frontier[vertex] = vertex == 0 ? 1 : 0;
  marks[vertex] = 0;
});

// Several threads may mark one vertex, so a mark is an atomic addition.
PACELINE_KERNEL(MarkNeighbours,
                (long vertex, const real* starts, const real* targets, const real* levels,
                 const real* frontier, real* marks),
                {
                  if (frontier[vertex] == 0) return;
                  for (real edge = starts[vertex]; edge < starts[vertex + 1]; ++edge) {
                    if (levels[targets[edge]] < 0) atomic_add(&marks[targets[edge]], 1);
                  }
                });

// The marked vertices become the frontier, and are counted.
PACELINE_SUM(Advance, (long vertex, real level, real* levels, real* frontier, real* marks), {
  const real is_new = marks[vertex] > 0 ? 1 : 0;
  frontier[vertex] = is_new;
  marks[vertex] = 0;
  if (is_new) levels[vertex] = level;
  return is_new;
});

// Each vertex is joined to two to four others anywhere, which gives a short diameter.
inline paceline::suites::SparseMatrix random_graph(long n, paceline::Random random) {
  paceline::suites::SparseMatrix graph{n, n, {}};
  for (int from = 0; from < n; ++from) {
    for (long left = random.integer(2, 4); left > 0; --left) {
      const auto to = static_cast<int>(random.integer(0, n - 1));
      graph.entries.push_back({from, to, 1});
      graph.entries.push_back({to, from, 1});
    }
  }
  return graph;
}

template <typename Index>
void bfs(paceline::Case& c) {
  const paceline::suites::SearchedGraph<Index> graph(c, random_graph);
  const long n = graph.levels.size();
  auto frontier = c.scratch<Index>("frontier", n);
  auto marks = c.scratch<Index>("marks", n);
  auto reached = c.scratch<Index>("reached", 1);

  c.reference([&] { graph.expect_levels(); });
  c.run([&] {
    paceline::launch<StartMasks<Index>>(n, graph.levels, frontier, marks);
    for (long level = 1; level < n; ++level) {
      paceline::launch<MarkNeighbours<Index>>(n, graph.starts, graph.targets, graph.levels,
                                              frontier, marks);
      paceline::sum<Advance<Index>>(n, reached, level, graph.levels, frontier, marks);
      if (reached.read(0) == 0) break;
    }
  });
}

PACELINE_BENCHMARK(bfs, int)
    .about("breadth-first search by frontier masks, of a random graph or a Matrix Market file")
    .size("mini", {{"n", 400}})
    .size("small", {{"n", 4096}})
    .size("medium", {{"n", 65'536}})
    .size("large", {{"n", 1'000'000}})
    .size("extralarge", {{"n", 16'000'000}})
    .default_size("large")
    .alternative("file", {"n"});
