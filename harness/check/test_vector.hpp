// A set of inputs, and what is known about the right outputs for it.
#pragma once

#include <string>
#include <vector>

#include "arrays/array.hpp"

namespace paceline::detail {

// A block for each array of the case; only those of checked arrays exist.
using Blocks = std::vector<HostMemory>;

inline Elements wide_elements(const Array& array, const Blocks& blocks) {
  return {wide_of(array.type()), blocks.at(array.index()).data(), array.count};
}

constexpr std::size_t most_digests = 16;  // a kernel with atomics has many right ones

struct Answer {
  Elements expected_of(const Array& array) const { return wide_elements(array, expected); }

  InputSet inputs;
  std::string name;    // for messages: "the declared inputs"
  std::string advice;  // for a kernel that is wrong on these inputs alone

  Blocks expected;           // empty until they are needed
  std::vector<Sizes> sizes;  // of each floating-point array's

  // How far each expected value has moved when the inputs were perturbed, as doubles.
  Blocks changes;
  int perturbations = 0;

  std::vector<std::uint64_t> right_digests;   // of outputs that have passed
  std::vector<std::uint64_t> cached_digests;  // of those that have passed in another process
};

}  // namespace paceline::detail
