// The half types and their conversions in OpenCL C. They give the bits that narrow_float.hpp does.
#pragma once

namespace paceline::backend {

inline constexpr const char* half_types_source = R"(
typedef struct { ushort bits; } f16;
typedef struct { ushort bits; } bf16;
typedef struct { uchar bits; } e4m3;
typedef struct { uchar bits; } e5m2;
#define PACELINE_TO_FLOAT(T) __attribute__((overloadable)) float to_float(T x)
PACELINE_TO_FLOAT(f16) { return vload_half(0, (const half*)&x.bits); }
PACELINE_TO_FLOAT(bf16) { return as_float((uint)x.bits << 16); }
PACELINE_TO_FLOAT(e5m2) { const f16 wide = {(ushort)(x.bits << 8)}; return to_float(wide); }
PACELINE_TO_FLOAT(e4m3) {
  const f16 wide = {(ushort)((x.bits & 0x80) << 8 | (x.bits & 0x7f) << 7)};
  return (x.bits & 0x7f) == 0x7f ? NAN : 256 * to_float(wide);
}
f16 to_f16(float x) { f16 y; vstore_half_rte(x, 0, (half*)&y.bits); return y; }
bf16 to_bf16(float x) {
  const uint bits = as_uint(x);
  const bf16 y = {(ushort)(isnan(x) ? bits >> 16 | 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
  return y;
}
uchar paceline_to_fp8(float x, uint fraction_bits, uint bias, uint largest, uint infinity) {
  const uint size = as_uint(x) & 0x7fffffff, shift = 23 - fraction_bits, rebias = (127 - bias) << 23;
  const uint base = rebias + ((shift + 1) << 23);
  uint code = (size - rebias + (1u << (shift - 1)) - 1 + (size >> shift & 1)) >> shift;
  if (size < rebias + (1u << 23)) code = as_uint(as_float(size) + as_float(base)) - base;
  code = isnan(x) ? 0x7f : isinf(x) ? infinity : min(code, largest);
  return code | (as_uint(x) >> 24 & 0x80);
}
e4m3 to_e4m3(float x) { const e4m3 y = {paceline_to_fp8(x, 3, 7, 0x7e, 0x7e)}; return y; }
e5m2 to_e5m2(float x) { const e5m2 y = {paceline_to_fp8(x, 2, 15, 0x7b, 0x7c)}; return y; }
)";

}  // namespace paceline::backend
