#include "check/reference_cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <fstream>

#include "arrays/words.hpp"
#include "tolerance/tolerance.hpp"

namespace paceline::detail {
namespace {

// A file is this, and then the expected values of each column.
struct CacheHeader {
  ReferenceRun run;
  std::uint64_t values = 0;
};

// A short array of the same draw, so that files do not outlive a change in how values are drawn.
std::uint64_t draw_digest(Array& array, const Draw& draw) {
  constexpr long length = 64;
  std::vector<std::uint64_t> room(length * (array.type().bytes + 7) / 8);
  const Elements sample{array.type(), room.data(), length};
  if (array.has_initial_values()) {
    draw_values(sample, array.values().random(), draw, array.values().range);
  }
  std::uint64_t digest = digest_bytes(room.data(), sample.bytes());
  for (const long part : {static_cast<long>(draw.style), static_cast<long>(draw.edit), draw.number,
                          draw.step, draw.perturbation, static_cast<long>(draw.spares_f16)}) {
    digest = chain_digest(digest, part);
  }
  return digest;
}

}  // namespace

ReferenceCache::ReferenceCache(Arrays& arrays, std::string prefix)
    : arrays_(&arrays), prefix_(std::move(prefix)) {
  if (prefix_.empty()) return;
  for (const Array& array : arrays) {
    declared_digest_ = chain_digest(declared_digest_, array.bytes());
    if (array.has_initial_values()) declared_digest_ += digest_bytes(array.initial, array.bytes());
  }
}

std::string ReferenceCache::file_for(const InputSet& inputs) const {
  std::uint64_t key = declared_digest_;
  for (Array& array : *arrays_) key = chain_digest(key, draw_digest(array, inputs[array.index()]));
  return prefix_ + "-" + std::to_string(key);
}

std::uint64_t ReferenceCache::digest_of(const ArrayBuffers* buffers) const {
  std::uint64_t digest = 0;
  if (buffers == nullptr) return digest;
  for (const Column& column : arrays_->columns()) {
    const Elements values = wide_elements(column, *buffers);
    digest = chain_digest(digest, digest_bytes(values.data, values.bytes()));
  }
  return digest;
}

std::optional<ReferenceRun> ReferenceCache::load(const InputSet& inputs, ArrayBuffers* buffers) {
  if (prefix_.empty()) return std::nullopt;
  std::ifstream stream(file_for(inputs), std::ios::binary);
  CacheHeader header;
  if (!stream.read(reinterpret_cast<char*>(&header), sizeof header)) return std::nullopt;
  if (buffers == nullptr) return header.run;
  *buffers = allocate_expected(*arrays_);
  for (const Column& column : arrays_->columns()) {
    const Elements values = wide_elements(column, *buffers);
    stream.read(static_cast<char*>(values.data), static_cast<std::streamsize>(values.bytes()));
  }
  if (stream && header.values == digest_of(buffers)) return header.run;
  buffers->clear();
  return std::nullopt;
}

void ReferenceCache::save(const InputSet& inputs, const ArrayBuffers* buffers,
                          const ReferenceRun& run) {
  constexpr double file_bytes_per_second = 50e6;  // low, so that cheap giants stay off the disk
  // A run that did not return may have been short of memory, this time.
  if (prefix_.empty() || !run.has_returned) return;
  std::vector<Elements> parts;
  double seconds_to_keep = 0.002;
  for (const Column& column : arrays_->columns()) {
    if (buffers == nullptr) break;
    parts.push_back(wide_elements(column, *buffers));
    seconds_to_keep += static_cast<double>(parts.back().bytes()) / file_bytes_per_second;
  }
  if (run.seconds < seconds_to_keep) return;

  const std::string file = file_for(inputs);
  const std::string draft = file + "." + std::to_string(getpid());
  const CacheHeader header{run, digest_of(buffers)};
  std::ofstream stream(draft, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(&header), sizeof header);
  for (const Elements& part : parts) {
    stream.write(static_cast<const char*>(part.data), static_cast<std::streamsize>(part.bytes()));
  }
  stream.close();
  if (!stream || std::rename(draft.c_str(), file.c_str()) != 0) std::remove(draft.c_str());
}

// Outputs are right only under the tolerances that they have met.
std::optional<std::string> ReferenceCache::digest_file_for(const InputSet& inputs) const {
  const bool has_tests = std::ranges::any_of(*arrays_, &Array::has_own_test);
  if (prefix_.empty() || !arrays_->is_large() || has_tests) return std::nullopt;
  std::uint64_t key = 0;
  for (const Column& column : arrays_->columns()) {
    for (const Tolerance& tolerance :
         {tolerance_of(*arrays_, column), default_tolerance(*arrays_, column)}) {
      key = chain_digest(key, std::bit_cast<std::uint64_t>(tolerance.relative));
      key = chain_digest(key, std::bit_cast<std::uint64_t>(tolerance.absolute));
    }
  }
  return file_for(inputs) + "-" + std::to_string(key);
}

void ReferenceCache::load_digests(TestVector& test) const {
  const std::optional<std::string> file = digest_file_for(test.inputs);
  if (!file) return;
  std::ifstream stream(*file);
  for (std::uint64_t digest = 0; stream >> digest;) test.cached_digests.push_back(digest);
}

void ReferenceCache::save_digests(const TestVector& test) const {
  const std::optional<std::string> file = digest_file_for(test.inputs);
  if (!file || test.cached_digests.size() >= most_digests) return;
  for (const std::uint64_t digest : test.right_digests) {
    if (std::ranges::count(test.cached_digests, digest) > 0) continue;
    std::ofstream(*file, std::ios::app) << std::to_string(digest) + "\n";
  }
}

ArrayBuffers allocate_expected(Arrays& arrays) {
  // One more, since an empty list means that they are not known yet.
  ArrayBuffers buffers(arrays.columns().size() + 1);
  for (const Column& column : arrays.columns()) {
    buffers[column.index()] = HostMemory(column.count() * wide_of(column.type()).bytes);
  }
  return buffers;
}

}  // namespace paceline::detail
