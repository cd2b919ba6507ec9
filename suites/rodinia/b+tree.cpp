// Rodinia's b+tree: look-ups of single keys and of ranges, in a B+ tree of n records.
#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "../common/arrays.hpp"

// A node has `order` slots, each with the least key below it and a link: to a node, or in a leaf to
// a record. The root is node 0. Gives the leaf's slot with the last key up to `key`, or else the
// first slot of the first leaf.
PACELINE_FUNCTION(long, leaf_slot,
                  (real key, long order, long height, const real* keys, const real* links), {
                    long slot = 0;
                    for (long level = 0; level < height; ++level) {
                      if (level > 0) slot = links[slot] * order;
                      for (long leap = order / 2; leap > 0; leap /= 2)
                        slot += keys[slot + leap] <= key ? leap : 0;
                    }
                    return slot;
                  });

PACELINE_KERNEL(FindKey,
                (long i, long order, long height, const real* keys, const real* links,
                 const real* records, const real* wanted, real* found),
                {
                  const long slot = leaf_slot(wanted[i], order, height, keys, links);
                  found[i] = keys[slot] == wanted[i] ? records[links[slot]] : -1;
                });

// The first record from low[i] on, and how many there are up to low[i] + width.
PACELINE_KERNEL(FindRange,
                (long i, long order, long height, real width, const real* keys, const real* links,
                 const real* low, real* first, real* count),
                {
                  const real high = low[i] + width;
                  const long start = leaf_slot(low[i], order, height, keys, links);
                  const long end = leaf_slot(high, order, height, keys, links);
                  first[i] = links[start] + (keys[start] < low[i] ? 1 : 0);
                  count[i] = links[end] + (keys[end] <= high ? 1 : 0) - first[i];
                });

// Built from the leaves up. Nodes are between half full and full, as insertions leave them.
struct BPlusTree {
  BPlusTree(const std::vector<int>& sorted, long order, paceline::Random random)
      : keys(order), links(order) {
    std::vector<int> level_keys = sorted;
    std::vector<int> level_links(sorted.size());
    std::iota(level_links.begin(), level_links.end(), 0);
    const auto fill_node = [&](long node, long first, long count) {
      std::fill_n(&keys[node * order], order, std::numeric_limits<int>::max());
      std::copy_n(&level_keys[first], count, &keys[node * order]);
      std::copy_n(&level_links[first], count, &links[node * order]);
    };
    for (; std::ssize(level_keys) > order; ++height) {
      long nodes = 0;  // the entries of the level above take the place of those that are done
      for (long first = 0, count = 0; first < std::ssize(level_keys); first += count, ++nodes) {
        count = std::min<long>(random.integer(order / 2, order), std::ssize(level_keys) - first);
        const long node = std::ssize(keys) / order;
        keys.resize(keys.size() + order);
        links.resize(keys.size());
        fill_node(node, first, count);
        level_keys[nodes] = level_keys[first];
        level_links[nodes] = static_cast<int>(node);
      }
      level_keys.resize(nodes);
    }
    fill_node(0, 0, std::ssize(level_keys));
  }

  std::vector<int> keys;
  std::vector<int> links;
  long height = 1;
};

template <typename Key>
void b_plus_tree(paceline::Case& c) {
  const long n = c.param("n", 1);
  const long order = c.param("order", 4);
  const long width = c.param("width", 0);
  if ((order & (order - 1)) != 0 || order > 65'536)
    paceline::Case::refuse("order must be a power of two, up to 64Ki");
  if (max(n, width) > 500'000'000) paceline::Case::refuse("n and width must be at most 500M");

  // Of every two whole numbers, one is a key.
  std::vector<int> sorted(n);
  paceline::Random choice = c.random("keys");
  for (long i = 0; i < n; ++i) sorted[i] = static_cast<int>(2 * i + choice.integer(0, 1));
  const BPlusTree tree(sorted, order, c.random("tree"));
  const auto any_key = [n](paceline::Random& random) { return random.integer(-1, 2 * n); };

  auto keys = paceline::suites::input_from<Key>(c, "keys", tree.keys);
  auto links = paceline::suites::input_from<Key>(c, "links", tree.links);
  auto records = c.input<Key>("records", n);
  auto wanted = c.input<Key>("wanted", c.param("keys", 1), any_key);
  auto low = c.input<Key>("low", c.param("ranges", 1), any_key);
  auto found = c.output<Key>("found", wanted.size());
  auto first = c.output<Key>("first", low.size());
  auto count = c.output<Key>("count", low.size());

  c.reference([&] {
    const auto below = [&](long key) {
      return std::ranges::lower_bound(sorted, key) - sorted.begin();
    };
    for (long i = 0; i < wanted.size(); ++i) {
      const long record = below(wanted[i]);
      found.expected(i) = record < n && sorted[record] == wanted[i] ? records[record] : -1;
    }
    for (long i = 0; i < low.size(); ++i) {
      first.expected(i) = below(low[i]);
      count.expected(i) = below(low[i] + width + 1) - below(low[i]);
    }
  });
  c.run([&] {
    paceline::launch<FindKey<Key>>(wanted.size(), order, tree.height, keys, links, records, wanted,
                                   found);
    paceline::launch<FindRange<Key>>(low.size(), order, tree.height, width, keys, links, low, first,
                                     count);
  });
}

PACELINE_BENCHMARK(b_plus_tree, int)
    .name("b+tree")
    .about("look-ups of keys and ranges in a B+ tree")
    .size("mini", {{"n", 500}, {"order", 4}, {"keys", 300}, {"ranges", 200}, {"width", 30}})
    .size("small", {{"n", 10'000}, {"order", 16}, {"keys", 2000}, {"ranges", 1000}, {"width", 300}})
    .size("medium",
          {{"n", 1'000'000}, {"order", 256}, {"keys", 10'000}, {"ranges", 6000}, {"width", 3000}})
    .size("large", {{"n", 1'000'000},
                    {"order", 256},
                    {"keys", 1'000'000},
                    {"ranges", 600'000},
                    {"width", 3000}})
    .size("extralarge", {{"n", 32'000'000},
                         {"order", 256},
                         {"keys", 10'000'000},
                         {"ranges", 6'000'000},
                         {"width", 3000}})
    .default_size("large");
