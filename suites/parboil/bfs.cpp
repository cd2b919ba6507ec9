// Parboil's bfs: the fewest edges from the first vertex to each other one, or -1.
#include "../common/arrays.hpp"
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
  const auto graph = paceline::suites::chosen_matrix(c, paceline::suites::road_map);
  const long n = graph.rows;
  if (graph.columns != n)
    paceline::Case::refuse(c.text("file") + ": a graph's matrix must be square");
  const paceline::suites::CompressedRows edges(graph);
  auto starts = paceline::suites::input_from<Index>(c, "starts", edges.starts);
  auto targets = c.input<Index>("targets", std::ssize(edges.entries),
                                [&](long i) { return edges.entries[i].column; });
  auto levels = c.output<Index>("levels", n);
  auto claims = c.scratch<Index>("claims", n);
  auto queue = c.scratch<Index>("queue", n);
  auto tail = c.scratch<Index>("tail", 1);

  c.reference([&] {
    const auto found = levels.expected();
    std::fill(found.begin() + 1, found.end(), -1);
    std::vector<long> reached{0};
    for (std::size_t done = 0; done < reached.size(); ++done) {
      const long from = reached[done];
      for (long edge = starts[from]; edge < starts[from + 1]; ++edge) {
        if (found[targets[edge]] >= 0) continue;
        found[targets[edge]] = found[from] + 1;
        reached.push_back(targets[edge]);
      }
    }
  });
  c.run([&] {
    paceline::launch<Start<Index>>(n, levels, claims, queue, tail);
    for (long head = 0, end = 1, level = 1; head < end; ++level) {
      paceline::launch<Expand<Index>>(end - head, head, level, starts, targets, levels, claims,
                                      queue, tail);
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
