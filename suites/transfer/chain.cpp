// BrookGPU's timing study: one upload, some runs of a kernel, and one download, over a square grid
// with four floats at each point.
#include <paceline/paceline.hpp>

constexpr long chain_steps = 45;

// A step is o = c·o + s. There is no loop, since some compilers vectorise no kernel that has one.
PACELINE_FUNCTION(real, three_steps, (real c, real s, real o),
                  { return c * (c * (c * o + s) + s) + s; });

PACELINE_FUNCTION(real, fifteen_steps, (real c, real s, real o), {
  const real sixth = three_steps(c, s, three_steps(c, s, o));
  return three_steps(c, s, three_steps(c, s, three_steps(c, s, sixth)));
});

// c is an argument, so that no compiler can shorten the chain.
PACELINE_KERNEL(Chain, (long i, real c, const real* source, real* result), {
  const real s = source[i];
  result[i] = fifteen_steps(c, s, fifteen_steps(c, s, fifteen_steps(c, s, s)));
});

void chain(paceline::Case& c) {
  const long length = c.param("length", 1);
  const long runs = c.param("runs", 1);
  if (length > 1'000'000) paceline::Case::refuse("length is at most 1M");
  const long floats = 4 * length * length;
  auto source = c.input<float>("source", floats);
  auto result = c.output<float>("result", floats).terms(chain_steps + 1);
  const double results = static_cast<double>(runs) * static_cast<double>(floats);
  c.bytes(2 * sizeof(float) * results);
  c.flops(2 * chain_steps * results);

  c.reference([&] {
    for (long i = 0; i < floats; ++i) result.expected(i) = (chain_steps + 1) * source[i];
  });
  c.run_with_transfers([&] {
    for (long run = 0; run < runs; ++run) paceline::launch<Chain<float>>(floats, 1, source, result);
  });
}

PACELINE_BENCHMARK(chain)
    .about("an upload, some runs of 45 multiply-adds for each float, and a download")
    .param("length", {2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048})
    .param("runs", {1, 2, 4, 8, 16, 1000})
    .size("mini", {{"length", {2, 8, 32}}})
    .size("small", {{"length", {2, 4, 8, 16, 32, 64, 128, 256}}})
    .backends({"omp-target", "opencl", "cuda", "sycl"});
