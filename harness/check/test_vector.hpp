// A set of inputs, and what is known about the right outputs for it.
#pragma once

#include <string>
#include <vector>

#include "arrays/array.hpp"

namespace paceline::detail {

// A buffer for each array of the case, by its index. Only those of checked arrays are allocated.
using ArrayBuffers = std::vector<HostMemory>;

inline Elements wide_elements(const Array& array, const ArrayBuffers& buffers) {
  return {wide_of(array.type()), buffers.at(array.index()).data(), array.count};
}

constexpr std::size_t most_digests = 16;  // a kernel with atomics has many right ones

struct TestVector {
  Elements expected_of(const Array& array) const { return wide_elements(array, expected); }

  InputSet inputs;
  std::string name;    // for messages: "the declared inputs"
  std::string advice;  // for a kernel that is wrong on these inputs alone

  ArrayBuffers expected;               // empty until they are needed
  std::vector<Magnitudes> magnitudes;  // of the expected values, for each floating-point array

  // How far each expected value has moved when the inputs were perturbed, as doubles.
  ArrayBuffers changes;
  int perturbations = 0;

  std::vector<std::uint64_t> right_digests;   // of outputs that have passed
  std::vector<std::uint64_t> cached_digests;  // of those that have passed in another process
};

}  // namespace paceline::detail
