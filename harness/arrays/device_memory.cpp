#include "arrays/device_memory.hpp"

#include <algorithm>
#include <vector>

#include "arrays/words.hpp"

namespace paceline::detail {
namespace {

// Host memory for transfers. It only grows, so that checking a call allocates nothing.
char* staging(std::size_t bytes) {
  static std::vector<char> room;
  if (room.size() < bytes) room.resize(bytes);
  return room.data();
}

}  // namespace

GuardedMemory::GuardedMemory(std::size_t bytes, bool has_bands)
    : bytes_(bytes),
      band_(has_bands ? guard_band_bytes : 0),
      whole_(bytes + 2 * band_),
      data_(has_bands ? device().view(whole_.data(), band_, bytes + band_) : whole_.data()) {}

GuardedMemory::~GuardedMemory() {
  if (band_ > 0) device().release_view(data_);
}

// A launch, and on OpenCL compiling for it, costs more than moving a small array.
bool GuardedMemory::is_worth_a_kernel() const {
  const DeviceFacts& facts = device().facts();
  return facts.is_host || bytes_ >= (facts.is_cpu ? 4U << 20 : 256U << 10);
}

void GuardedMemory::fill(std::uint64_t word) {
  const std::size_t in_place = is_worth_a_kernel() ? bytes_ / 8 * 8 : 0;
  if (in_place > 0) device().fill_words(data_, static_cast<long>(in_place / 8), word);
  if (const std::size_t rest = bytes_ - in_place; rest > 0) {
    fill_bytes(staging(rest), rest, word);
    device().upload(data_, in_place, staging(rest), rest);
  }
}

std::uint64_t GuardedMemory::digest() const {
  const std::size_t in_place = is_worth_a_kernel() ? bytes_ / 8 * 8 : 0;
  const std::uint64_t first =
      in_place > 0 ? device().digest_words(data_, static_cast<long>(in_place / 8)) : 0;
  const std::size_t rest = bytes_ - in_place;
  if (rest == 0) return first;
  device().download(staging(rest), data_, in_place, rest);
  return chain_digest(first, digest_bytes(staging(rest), rest));
}

void GuardedMemory::fill_bands(std::uint64_t word) {
  if (band_ == 0) return;
  band_word_ = word;
  fill_bytes(staging(band_), band_, word);
  write(-static_cast<long>(band_), staging(band_), band_);
  write(static_cast<long>(bytes_), staging(band_), band_);
}

std::optional<long> GuardedMemory::find_damage() const {
  if (band_ == 0) return std::nullopt;
  char* const intact = staging(2 * band_);
  char* const found = intact + band_;
  fill_bytes(intact, band_, band_word_);

  device().download(found, whole_.data(), band_ + bytes_, band_);
  if (!std::equal(intact, found, found)) {
    return static_cast<long>(bytes_) + (std::mismatch(intact, found, found).first - intact);
  }
  device().download(found, whole_.data(), 0, band_);
  if (std::equal(intact, found, found)) return std::nullopt;
  auto last = static_cast<long>(band_) - 1;
  while (last > 0 && found[last] == intact[last]) --last;
  return last - static_cast<long>(band_);
}

void GuardedMemory::write(long offset, const void* source, std::size_t bytes) {
  device().upload(whole_.data(), band_ + offset, source, bytes);
}

}  // namespace paceline::detail
