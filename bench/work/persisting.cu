// A sum over an array that fits the L2 cache, which a persisting window may try to keep there.
#include <paceline/paceline.hpp>

PACELINE_SUM(Total, (long i, const real* x), { return x[i]; });

void persisting(paceline::Case& c) {
  const long n = paceline::cache_bytes() / 4 / sizeof(float);
  auto x = c.input<float>("x", n);
  auto total = c.output<float>("total", 1).terms(n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) total.expected(0) += x[i];
  });

  cudaStreamAttrValue value{};
  if (c.param("window") != 0) {
    value.accessPolicyWindow = {x.data(), n * sizeof(float), 1, cudaAccessPropertyPersisting,
                                cudaAccessPropertyStreaming};
  }
  cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 2 * value.accessPolicyWindow.num_bytes);
  cudaStreamSetAttribute(c.stream(), cudaStreamAttributeAccessPolicyWindow, &value);
  c.run([&] { paceline::sum<Total<float>>(n, total, x); });
}

PACELINE_BENCHMARK(persisting).param("window", {0, 1});
