// Filling and digesting host memory, in 64-bit words.
#pragma once

#include <cstddef>
#include <cstdint>

namespace paceline::detail {

void fill_range(void* words, long begin, long end, std::uint64_t word);

// The digests of an array's ranges add up to that of the array, however it is divided.
std::uint64_t digest_range(const void* words, long begin, long end);

// The same on all cores, for any number of bytes.
void fill_bytes(void* data, std::size_t bytes, std::uint64_t word);
std::uint64_t digest_bytes(const void* data, std::size_t bytes);

// A digest of two values in their order.
std::uint64_t chain_digest(std::uint64_t first, std::uint64_t second);

}  // namespace paceline::detail
