// The calls that gpu_times.py times in two ways. Each copies `count` floats from x to y.
#pragma once

#include <string>

constexpr long copied_floats = 2500 * 1024;  // 20 MB, read and written
constexpr int chain_length = 8;

__global__ void wait_and_copy(long long cycles, const float* x, float* y) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
  const float value = x[threadIdx.x];
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
  y[threadIdx.x] = value;
}

__global__ void copy_fours(const float4* x, float4* y) {
  const long i = blockIdx.x * 256L + threadIdx.x;
  y[i] = x[i];
}

class Call {
 public:
  explicit Call(const std::string& name) : name_(name) {}

  long count() const { return name_ == "20MB" ? copied_floats : 32; }

  void operator()(const float* x, float* y, cudaStream_t stream) {
    const auto wait = [&](long long cycles) { wait_and_copy<<<1, 32, 0, stream>>>(cycles, x, y); };
    const auto chain = [&] {
      for (int link = 0; link < chain_length; ++link) wait(2500);
    };
    if (name_ == "1us") wait(500);
    if (name_ == "2us") wait(2500);
    if (name_ == "10us") wait(18'000);
    if (name_ == "100us") wait(200'000);
    if (name_ == "20MB") {
      copy_fours<<<copied_floats / 1024, 256, 0, stream>>>(reinterpret_cast<const float4*>(x),
                                                           reinterpret_cast<float4*>(y));
    }
    if (name_ == "overlapping") launch_early(x, y, stream);
    if (name_ == "fill_and_kernel") {
      cudaMemsetAsync(y, 0, count() * sizeof(float), stream);
      wait(2500);
    }
    if (name_ == "chain") chain();
    if (name_ == "graph") {
      if (graph_ == nullptr) {
        cudaGraph_t captured = nullptr;
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        chain();
        cudaStreamEndCapture(stream, &captured);
        cudaGraphInstantiateWithFlags(&graph_, captured, 0);
      }
      cudaGraphLaunch(graph_, stream);
    }
  }

 private:
  // A programmatic dependent launch, which may start before the call before it has ended.
  static void launch_early(const float* x, float* y, cudaStream_t stream) {
    cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t launch{1, 32, 0, stream, &early, 1};
    cudaLaunchKernelEx(&launch, wait_and_copy, 2500LL, x, y);
  }

  std::string name_;
  cudaGraphExec_t graph_ = nullptr;
};
