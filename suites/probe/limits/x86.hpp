// The arithmetic that the cores in use can do, on the assumption of two multiply-add units each.
#pragma once

#include <cpuid.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "limit.hpp"

namespace paceline::suites {

// A multiplication that waits for the one before takes three cycles on every core with AVX2.
inline double measured_hertz() {
  constexpr long rounds = 4096;
  double shortest = 1;
  for (int attempt = 0; attempt < 200; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    unsigned long value = 3;
    for (long round = 0; round < rounds; ++round)
      asm volatile(".rept 32\n imul %0, %0\n .endr" : "+r"(value));
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    shortest = std::min(shortest, took.count());
  }
  return 3.0 * 32 * rounds / shortest;
}

// Zen 4 has AVX-512's instructions, and takes two turns of its 256-bit units for each.
inline int unit_bits() {
  unsigned signature = 0;
  unsigned unused = 0;
  __get_cpuid(1, &signature, &unused, &unused, &unused);
  const bool is_zen_4 = __builtin_cpu_is("amd") && 0xf + (signature >> 20 & 0xff) == 0x19;
  return __builtin_cpu_supports("avx512f") && !is_zen_4 ? 512 : 256;
}

inline Limit x86_arithmetic_limit(int bytes) {
  const long own_cache = sysconf(_SC_LEVEL1_DCACHE_SIZE);
  if (!__builtin_cpu_supports("avx2") || own_cache <= 0) return {};
  const long cores = cache_bytes_at(1) / own_cache;  // threads of one core share it
  double kilohertz = 0;
  std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") >> kilohertz;
  const double hertz = std::max(1e3 * kilohertz, measured_hertz());
  const int lanes = unit_bits() / 8 / bytes;
  return {static_cast<double>(cores * 2 * lanes * 2) * hertz,
          in_words(cores, " × 2 FMA units × ", lanes, " lanes at ", hertz / 1e9, " GHz")};
}

}  // namespace paceline::suites
