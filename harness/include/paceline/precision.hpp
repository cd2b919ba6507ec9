// The precisions that a benchmark can name with c.precision.
#pragma once

namespace paceline {

// tf32 has the range of f32 and the 11 digits of f16. NVIDIA's tensor cores multiply floats in it.
enum class Precision { f64, f32, tf32, f16, bf16, e4m3, e5m2 };

}  // namespace paceline
