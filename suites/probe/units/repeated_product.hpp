// The work of the probe of matrix instructions: C = repeats · A·Bᵀ, one product at a time.
#pragma once

namespace paceline::suites {

enum class Units { f64, tf32, f16, bf16, fp8 };

// A and B are row-major, and each row has 8 words: doubles for f64, and otherwise 32 bits with one,
// two or four elements. That is the depth of one instruction.
struct RepeatedProduct {
  static constexpr int words = 8;
  static constexpr int columns = 128;     // of C, and rows of B
  static constexpr int block_rows = 256;  // 16 for each warp
  static constexpr int threads = block_rows / 16 * 32;
  static constexpr int unrolled = 16;  // `repeats` is a multiple of it

  int blocks;
  int repeats;
  const void* a;
  const void* b;
  void* c;
};

struct Instruction {
  const char* name = "";
  int multiprocessors = 0;
  void (*launch)(const RepeatedProduct&) = nullptr;  // null if the device has none
};

template <Units Kind>
Instruction best_instruction();

}  // namespace paceline::suites
