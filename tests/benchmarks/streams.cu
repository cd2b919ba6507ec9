// One kernel, launched in each of the ways that existing CUDA code uses. It cannot finish in less
// than `wait` nanoseconds, so a shorter time means that work escaped the clock.
#include <paceline/paceline.hpp>

__global__ void wait_then_copy(unsigned long long wait, const float* x, float* y) {
  unsigned long long start = 0;
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  while (now < start + wait) asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  y[threadIdx.x] = x[threadIdx.x];
}

void launched(paceline::Case& c) {
  constexpr int n = 32;
  const std::string how = c.text("how");
  const long wait = c.param("wait");
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i];
  });

  cudaStream_t stream = how == "default_stream" ? nullptr : c.stream();
  if (how == "other_stream") cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (how == "impossible_rate") c.bytes(1e15);
  const int threads = how == "rejected" ? 4096 : n;
  const auto launch = [&] { wait_then_copy<<<1, threads, 0, stream>>>(wait, x.data(), y.data()); };
  cudaGraphExec_t graph = nullptr;
  if (how == "graph") {  // the arrays get their memory during the capture
    cudaGraph_t captured = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launch();
    cudaStreamEndCapture(stream, &captured);
    cudaGraphInstantiateWithFlags(&graph, captured, 0);
  }
  c.run([&] {
    if (graph != nullptr) cudaGraphLaunch(graph, stream);
    if (graph == nullptr) launch();
    if (how == "synchronising") cudaDeviceSynchronize();
  });
}

PACELINE_BENCHMARK(launched)
    .param("wait", 200'000)
    .param("how", {"own_stream", "default_stream", "other_stream", "synchronising", "graph",
                   "impossible_rate", "rejected"});
