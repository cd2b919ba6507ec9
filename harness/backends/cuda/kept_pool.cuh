// A wait for the device hands back what cudaFreeAsync has freed, which takes the host far longer
// than a short kernel. While this object lives, the pool keeps that memory.
#pragma once

#include <cstdint>
#include <limits>

#include "backends/cuda/check.cuh"

namespace paceline::detail {

// Null on a device without memory pools.
inline cudaMemPool_t default_pool() {
  int device = 0;
  int has_pools = 0;
  cudaMemPool_t pool = nullptr;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
  if (has_pools != 0) check(cudaDeviceGetDefaultMemPool(&pool, device));
  return pool;
}

class KeptPool {
 public:
  explicit KeptPool(cudaMemPool_t pool) : pool_(pool) {
    if (pool_ == nullptr) return;
    check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept_bytes_));
    std::uint64_t all = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &all));
  }
  KeptPool(const KeptPool&) = delete;
  KeptPool& operator=(const KeptPool&) = delete;
  ~KeptPool() {
    if (pool_ == nullptr) return;
    cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept_bytes_);
  }

 private:
  cudaMemPool_t pool_;
  std::uint64_t kept_bytes_ = 0;  // as the benchmark has set it
};

}  // namespace paceline::detail
