// Memory on the device, plain or between two guard bands.
#pragma once

#include <optional>

#include "core/device.hpp"

namespace paceline::detail {

class DeviceMemory {
 public:
  explicit DeviceMemory(std::size_t bytes) : data_(device().allocate(bytes)), bytes_(bytes) {}
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory() { device().release(data_, bytes_); }

  void* data() const { return data_; }

 private:
  void* data_;
  std::size_t bytes_;
};

inline constexpr std::size_t guard_band_bytes = 16U << 10;

// The bands touch the data, and hold a known word, so that a write next to the data shows.
class GuardedMemory {
 public:
  // There are no bands under a sanitizer, which watches the allocation's own ends.
  GuardedMemory(std::size_t bytes, bool has_bands);
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory();

  void* data() const { return data_; }

  void fill(std::uint64_t word);
  std::uint64_t digest() const;

  void fill_bands(std::uint64_t word);

  // The changed byte that is nearest to the data, counted from the data's start.
  std::optional<long> find_damage() const;

  // `offset` counts from the data's start, and may lie in a band.
  void write(long offset, const void* source, std::size_t bytes);

 private:
  bool is_worth_a_kernel() const;

  std::size_t bytes_;
  std::size_t band_;
  DeviceMemory whole_;
  void* data_;
  std::uint64_t band_word_ = 0;
};

}  // namespace paceline::detail
