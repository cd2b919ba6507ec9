// Another process on the GPU: `gpu_neighbour BUSY REST` fills it for BUSY microseconds, rests for
// REST, and repeats that. With a BUSY of 0, it only holds a gigabyte of memory. It prints a line
// when it has started. SIGTERM ends it between two kernels, since ending it within one can harm the
// other clients of an MPS server.
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

volatile std::sig_atomic_t is_ended = 0;

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

int main(int count, char** words) {
  int kilohertz = 0;
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  void* held = nullptr;
  if (count != 3 || cudaMalloc(&held, 1L << 30) != cudaSuccess) return 1;
  const long long cycles = std::atoll(words[1]) * kilohertz / 1000;
  std::signal(SIGTERM, [](int) { is_ended = 1; });
  std::puts("started");
  std::fflush(stdout);
  while (is_ended == 0) {
    if (cycles > 0) spin<<<multiprocessors, 256>>>(cycles);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    std::this_thread::sleep_for(std::chrono::microseconds(std::atoll(words[2])));
  }
}
