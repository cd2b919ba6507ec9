// The repeated product through Hopper's wgmma, where four warps work together. A is in registers,
// and B in shared memory.
#pragma once

#include "warp_products.cuh"

namespace paceline::suites {

// Only code for sm_90a has wgmma, and the host cannot ask for that letter.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
static __device__ bool is_built_with_wgmma = true;
#else
static __device__ bool is_built_with_wgmma = false;
#endif

inline bool has_warpgroup_instructions() {
  bool has = false;
  check(cudaMemcpyFromSymbol(&has, is_built_with_wgmma, sizeof has));
  return has;
}

#define PACELINE_FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define PACELINE_SIXTEEN(i) \
  PACELINE_FOUR(i), PACELINE_FOUR(i + 4), PACELINE_FOUR(i + 8), PACELINE_FOUR(i + 12)

// The three ones add to the sums, and keep the signs of A and B.
#define PACELINE_WGMMA(form, transposed)                                                           \
  asm volatile("wgmma.mma_async.sync.aligned.m64n128" form                                         \
               " {"                                                                                \
               "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "            \
               "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "  \
               "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "  \
               "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, " \
               "{%64, %65, %66, %67}, %68, 1, 1, 1" transposed ";"                                 \
               : PACELINE_SIXTEEN(0), PACELINE_SIXTEEN(16), PACELINE_SIXTEEN(32),                  \
                 PACELINE_SIXTEEN(48)                                                              \
               : "r"(left.at[0]), "r"(left.at[1]), "r"(left.at[2]), "r"(left.at[3]), "l"(right))

template <Units Kind>
__device__ void start_product(float (&sums)[64], const LeftPart<unsigned>& left,
                              unsigned long right) {
  if constexpr (Kind == Units::tf32) PACELINE_WGMMA("k8.f32.tf32.tf32", "");
  if constexpr (Kind == Units::f16) PACELINE_WGMMA("k16.f32.f16.f16", ", 0");
  if constexpr (Kind == Units::bf16) PACELINE_WGMMA("k16.f32.bf16.bf16", ", 0");
  if constexpr (Kind == Units::fp8) PACELINE_WGMMA("k32.f32.e4m3.e4m3", "");
}

#undef PACELINE_WGMMA
#undef PACELINE_SIXTEEN
#undef PACELINE_FOUR

template <Units Kind>
__global__ void __launch_bounds__(RepeatedProduct::threads)
    add_in_warpgroups([[maybe_unused]] RepeatedProduct job) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  // wgmma reads pieces of 8 rows by 16 bytes. Its descriptor has B's address, and the distances to
  // the next piece in depth and in rows, all in units of 16 bytes.
  __shared__ alignas(128) uint4 b[job.columns / 8][2][8];
  const int row = threadIdx.x / 2;
  if (row < job.columns)
    b[row / 8][threadIdx.x % 2][row % 8] = static_cast<const uint4*>(job.b)[threadIdx.x];
  const unsigned long right = __cvta_generic_to_shared(b) % (1 << 18) / 16 |
                              sizeof b[0][0] / 16 << 16 | sizeof b[0] / 16 << 32;
  const auto left = read_own_rows<unsigned>(job);
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();

  // The compiler does not know that the sums change until the wait, so it may not move them.
  float sums[job.columns / 2] = {};
  const auto hold_sums = [&] {
#pragma unroll
    for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
  };
#pragma unroll 1
  for (int done = 0; done < job.repeats; done += job.unrolled) {
    hold_sums();
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int step = 0; step < job.unrolled; ++step) start_product<Kind>(sums, left, right);
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    hold_sums();
  }
#pragma unroll
  for (int column = 0; column < job.columns; column += 8)
    store_tile(job, column, sums + column / 2);
#endif
}

}  // namespace paceline::suites
