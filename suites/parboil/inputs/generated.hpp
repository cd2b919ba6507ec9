// Seeded sparse inputs with the structure of real ones.
#pragma once

#include <cmath>
#include <paceline/paceline.hpp>

#include "../../common/sparse.hpp"

namespace paceline::suites {

// Junctions on a square grid, with about 3 roads each and a long diameter. Every eighth street runs
// through; the others have gaps, which leave dead ends and a few islands.
inline SparseMatrix road_map(long n, Random random) {
  SparseMatrix roads{n, n, {}};
  const long side = std::lround(std::ceil(std::sqrt(static_cast<double>(n))));
  const auto connect = [&](long from, long to, double chance) {
    if (to >= n || random.uniform(0, 1) >= chance) return;
    roads.entries.push_back({static_cast<int>(from), static_cast<int>(to), 1});
    roads.entries.push_back({static_cast<int>(to), static_cast<int>(from), 1});
  };
  for (long at = 0; at < n; ++at) {
    connect(at, at + side, at % side % 8 == 0 ? 1 : 0.6);
    if (at % side == side - 1) continue;
    connect(at, at + 1, at / side % 8 == 0 ? 1 : 0.6);
    connect(at, at + side + 1, 0.05);
  }
  return roads;
}

// Rows have 8 to 512 entries, about 16 on average, by Pareto's law. Most are near the diagonal.
inline SparseMatrix uneven_matrix(long n, Random random) {
  SparseMatrix matrix{n, n, {}};
  for (long row = 0; row < n; ++row) {
    const long length = min(n, std::lround(8 / std::sqrt(random.uniform(1.0 / 4096, 1))));
    for (long count = 0; count < length; ++count) {
      const bool is_near = random.uniform(0, 1) < 0.9;
      const long column = is_near ? random.integer(max(0L, row - 1000), min(n - 1, row + 1000))
                                  : random.integer(0, n - 1);
      matrix.entries.push_back(
          {static_cast<int>(row), static_cast<int>(column), random.uniform(-1, 1)});
    }
  }
  return matrix;
}

// The links of a web-like graph, 16 for each node on average. Both ends of a link are drawn by
// Zipf's law, with the exponent 0.8, from nodes in random order. So most rows are short, the
// longest has 1% of all entries at a million nodes, and columns have no relation to their row.
inline SparseMatrix power_law_matrix(long n, Random random) {
  std::vector<int> nodes(n);
  std::iota(nodes.begin(), nodes.end(), 0);
  for (long i = n - 1; i > 0; --i) std::swap(nodes[i], nodes[random.integer(0, i)]);
  const double top = std::pow(static_cast<double>(n + 1), 0.2);
  const auto draw = [&] {
    const double root = random.uniform(1, top);
    return nodes[min(n, static_cast<long>(root * root * root * root * root)) - 1];
  };
  SparseMatrix matrix{n, n, {}};
  for (long count = 0; count < 16 * n; ++count)
    matrix.entries.push_back({draw(), draw(), random.uniform(-1, 1)});
  return matrix;
}

}  // namespace paceline::suites
