// Ten kinds of work as a Google Benchmark program. An iteration is 100 + EXTRA equal units.
// `cases NAME COUNT` does COUNT iterations of one kind, for tools that time whole commands.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

#ifndef EXTRA
#define EXTRA 0
#endif

namespace {

// Data and not code, so that every build has the same layout.
volatile int units = 100 + EXTRA;

using Unit = std::function<double()>;
using Numbers = std::vector<unsigned>;

Numbers shuffled(std::size_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, std::minstd_rand(1));
  return numbers;
}

Unit hash_chain() {
  return [value = 1UL]() mutable {
    for (int i = 0; i < 200; ++i) value = (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9;
    return value;
  };
}

Unit pointer_chase() {
  const Numbers order = shuffled(1 << 14);
  Numbers next(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) next[order[i]] = order[(i + 1) % order.size()];
  return [next, at = 0U]() mutable {
    for (int i = 0; i < 100; ++i) at = next[at];
    return at;
  };
}

Unit copy_memory() {
  return [from = Numbers(1 << 13, 1), to = Numbers(1 << 13)]() mutable {
    std::ranges::copy(from, to.begin());
    return to.back();
  };
}

Unit sort_numbers() {
  return [unsorted = shuffled(64), numbers = Numbers()]() mutable {
    numbers = unsorted;
    std::ranges::sort(numbers);
    return numbers.back();
  };
}

template <typename Map>
Unit look_up() {
  Map map;
  for (const unsigned key : shuffled(1000)) map[key] = key;
  return [map, keys = shuffled(50)] {
    unsigned total = 0;
    for (const unsigned key : keys) total += map.at(key * 20);
    return total;
  };
}

Unit print_and_parse() {
  return [numbers = shuffled(16)] {
    long total = 0;
    for (const unsigned number : numbers) total += std::stol(std::to_string(number * 123'457));
    return total;
  };
}

Unit multiply_matrices() {
  constexpr std::size_t n = 16;
  return [a = std::vector<double>(n * n, 0.5), c = std::vector<double>(n * n)]() mutable {
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t k = 0; k < n; ++k) {
        for (std::size_t j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * a[k * n + j];
      }
    }
    return c.back();
  };
}

Unit allocate() {
  return [] {
    std::array<Numbers, 16> blocks;
    for (std::size_t i = 0; i < blocks.size(); ++i) blocks[i].resize(4 + 3 * i);
    benchmark::DoNotOptimize(blocks);
    return blocks.size();
  };
}

Unit logarithms() {
  return [numbers = shuffled(100)] {
    double total = 0;
    for (const unsigned number : numbers) total += std::log(number + 2.0);
    return total;
  };
}

void iterate(const Unit& unit) {
  for (int left = units; left > 0; --left) benchmark::DoNotOptimize(unit());
}

const std::map<std::string, Unit (*)()> kinds{
    {"allocate", allocate},
    {"copy_memory", copy_memory},
    {"hash_chain", hash_chain},
    {"hash_table", look_up<std::unordered_map<unsigned, unsigned>>},
    {"logarithms", logarithms},
    {"multiply_matrices", multiply_matrices},
    {"pointer_chase", pointer_chase},
    {"print_and_parse", print_and_parse},
    {"search_tree", look_up<std::map<unsigned, unsigned>>},
    {"sort_numbers", sort_numbers}};

[[maybe_unused]] void time_kind(benchmark::State& state, Unit (*make)()) {
  const Unit unit = make();
  while (state.KeepRunning()) iterate(unit);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3 && kinds.contains(argv[1])) {
    const Unit unit = kinds.at(argv[1])();
    for (long left = std::atol(argv[2]); left > 0; --left) iterate(unit);
    return 0;
  }
#ifndef __clang_analyzer__  // it takes the library's list of benchmarks for a leak
  for (const auto& [name, make] : kinds)
    benchmark::RegisterBenchmark(name.c_str(), time_kind, make);
#endif
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
