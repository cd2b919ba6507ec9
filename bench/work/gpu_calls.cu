// The calls of gpu_calls.cuh, as a benchmark.
#include <paceline/paceline.hpp>

#include "gpu_calls.cuh"

void gpu_calls(paceline::Case& c) {
  Call call(c.text("call"));
  auto x = c.input<float>("x", call.count());
  auto y = c.output<float>("y", call.count());
  c.reference([&] {
    for (long i = 0; i < call.count(); ++i) y.expected(i) = x[i];
  });
  c.run([&] { call(x.data(), y.data(), c.stream()); });
}

PACELINE_BENCHMARK(gpu_calls).param("call", {"1us", "2us", "10us", "100us", "20MB", "overlapping",
                                             "fill_and_kernel", "chain", "graph"});
