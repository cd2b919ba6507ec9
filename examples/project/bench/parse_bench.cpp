// An ordinary Google Benchmark program, which knows nothing of paceline.
#include <benchmark/benchmark.h>

#include <string>

#include "numbers.hpp"

void sum(benchmark::State& state) {
  const auto count = static_cast<std::uint64_t>(state.range(0));
  std::string text;
  for (std::uint64_t i = 1; i <= count; ++i) text += std::to_string(i) + ",";
  if (sum_numbers(text) != count * (count + 1) / 2) state.SkipWithError("the sum is wrong");

  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(sum_numbers(text));
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
}
BENCHMARK(sum)->Arg(100)->Arg(10'000);

BENCHMARK_MAIN();
