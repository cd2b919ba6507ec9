// Sixteen bytes of f32, f16 or bf16, which stay packed in four registers until they are used.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <paceline/narrow_float.hpp>
#include <type_traits>

#include "../../common/cuda_device.cuh"

namespace paceline::suites {

template <typename Real>
using Floats = Pack<float, Pack<Real>::size>;

template <typename Real>
struct Packed {
  static constexpr int size = Pack<Real>::size;
  using Pair = std::conditional_t<std::is_same_v<Real, f16>, __half2, __nv_bfloat162>;

  __device__ static Packed load(const Real* first) {
    const uint4 value = __ldg(reinterpret_cast<const uint4*>(first));
    return {{value.x, value.y, value.z, value.w}};
  }

  // From any address. It reads the two aligned packs that hold the elements.
  __device__ static Packed load_between(const Real* first) {
    const unsigned offset = reinterpret_cast<std::size_t>(first) % 16;
    const Real* aligned = first - offset / sizeof(Real);
    const Packed both[2] = {load(aligned), load(aligned + size)};
    unsigned all[8];
    memcpy(all, both, sizeof all);
    // Registers cannot be indexed at run time, so they are shifted by 8 bytes, by 4 and by 2.
#pragma unroll
    for (int i = 0; i < 6; ++i) all[i] = offset & 8 ? all[i + 2] : all[i];
#pragma unroll
    for (int i = 0; i < 5; ++i) all[i] = offset & 4 ? all[i + 1] : all[i];
    Packed result;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      result.words[i] = __funnelshift_r(all[i], all[i + 1], offset % 4 * 8);
    }
    return result;
  }

  __device__ void store(Real* first) const {
    *reinterpret_cast<uint4*>(first) = {words[0], words[1], words[2], words[3]};
  }

  __device__ static Packed rounded(const Floats<Real>& values) {
    Packed result;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if constexpr (size == 4) {
        result.words[i] = __float_as_uint(values.at[i]);
      } else if constexpr (std::is_same_v<Real, f16>) {
        result.set_pair(i, __floats2half2_rn(values.at[2 * i], values.at[2 * i + 1]));
      } else {
        result.set_pair(i, __floats2bfloat162_rn(values.at[2 * i], values.at[2 * i + 1]));
      }
    }
    return result;
  }

  __device__ static Packed filled(float value) {
    Floats<Real> values;
    for (float& each : values.at) each = value;
    return rounded(values);
  }

  __device__ Floats<Real> floats() const {
    Floats<Real> values;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if constexpr (size == 4) {
        values.at[i] = __uint_as_float(words[i]);
      } else if constexpr (std::is_same_v<Real, f16>) {
        values.at[2 * i] = __low2float(pair(i));
        values.at[2 * i + 1] = __high2float(pair(i));
      } else {
        values.at[2 * i] = __uint_as_float(words[i] << 16);
        values.at[2 * i + 1] = __uint_as_float(words[i] & 0xffff0000);
      }
    }
    return values;
  }

  // Makes the compiler unpack the words again, where it would keep the floats in twice the
  // registers. ptxas sees through an empty `asm`, but does not know that grids are flat.
  __device__ void forget_floats() {
    if constexpr (size > 4) {
      for (unsigned& word : words) word ^= blockIdx.z;
    }
  }

  __device__ Pair pair(int i) const {
    Pair value;
    memcpy(&value, &words[i], sizeof value);
    return value;
  }

  __device__ void set_pair(int i, Pair value) { memcpy(&words[i], &value, sizeof value); }

  unsigned words[4];
};

template <typename Real, int Count>
__device__ float largest(const Packed<Real> (&packs)[Count]) {
  if constexpr (std::is_same_v<Real, float>) {
    float most = packs[0].floats().at[0];
#pragma unroll
    for (int i = 1; i < 4 * Count; ++i) most = fmaxf(most, packs[i / 4].floats().at[i % 4]);
    return most;
  } else {
    auto most = packs[0].pair(0);
#pragma unroll
    for (int i = 1; i < 4 * Count; ++i) most = __hmax2(most, packs[i / 4].pair(i % 4));
    return fmaxf(__low2float(most), __high2float(most));
  }
}

}  // namespace paceline::suites
