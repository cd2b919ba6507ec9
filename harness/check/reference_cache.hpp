// Keeps what a reference gave in files, for other back ends and for the rounds of a comparison.
#pragma once

#include <optional>
#include <string>

#include "arrays/arrays.hpp"
#include "check/test_vector.hpp"

namespace paceline::detail {

struct ReferenceRun {
  double seconds = 0;
  int exceptions = 0;  // FE_INVALID and FE_DIVBYZERO, if it raised them
  bool has_returned = true;
};

class ReferenceCache {
 public:
  // `prefix` stands for the source, the parameters and the seed. If it is empty, nothing is kept.
  ReferenceCache(Arrays& arrays, std::string prefix);

  // Without `buffers`, only how the run ended is kept.
  std::optional<ReferenceRun> load(const InputSet& inputs, ArrayBuffers* buffers);
  void save(const InputSet& inputs, const ArrayBuffers* buffers, const ReferenceRun& run);

  // The values of a large case cost too much to keep, so the digests of its right outputs are kept.
  void load_digests(TestVector& test) const;
  void save_digests(const TestVector& test) const;

 private:
  std::string file_for(const InputSet& inputs) const;
  std::optional<std::string> digest_file_for(const InputSet& inputs) const;
  std::uint64_t digest_of(const ArrayBuffers* buffers) const;

  Arrays* arrays_;
  std::string prefix_;
  std::uint64_t declared_digest_ = 0;  // covers inputs from outside the source, such as a file
};

// Zeroed buffers for the expected values.
ArrayBuffers allocate_expected(Arrays& arrays);

}  // namespace paceline::detail
