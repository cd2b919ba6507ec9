// The arrays and the reference of a breadth-first search from the first vertex.
#pragma once

#include <algorithm>
#include <vector>

#include "arrays.hpp"
#include "chosen_matrix.hpp"

namespace paceline::suites {

template <typename Index>
struct SearchedGraph {
  SearchedGraph(Case& c, SparseMatrix (*generate)(long n, Random random))
      : SearchedGraph(c, edges_of(c, chosen_matrix(c, generate))) {}

  void expect_levels() const {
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
  }

  Buffer<Index> starts;   // vertex v has the edges from starts[v] up to starts[v + 1]
  Buffer<Index> targets;  // of each edge
  Buffer<Index> levels;   // the fewest edges to each vertex, or -1

 private:
  SearchedGraph(Case& c, const CompressedRows& edges)
      : starts(input_from<Index>(c, "starts", edges.starts)),
        targets(c.input<Index>("targets", std::ssize(edges.entries),
                               [&](long i) { return edges.entries[i].column; })),
        levels(c.output<Index>("levels", starts.size() - 1)) {}

  static CompressedRows edges_of(const Case& c, const SparseMatrix& graph) {
    if (graph.columns != graph.rows)
      Case::refuse(c.text("file") + ": a graph's matrix must be square");
    return CompressedRows(graph);
  }
};

}  // namespace paceline::suites
