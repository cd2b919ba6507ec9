// One array of a case, on the host and on the device.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/device.hpp"
#include "core/elements.hpp"
#include "core/host_memory.hpp"
#include "paceline/case.hpp"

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

class Arrays;

class Array : public ArrayAccess {
 public:
  Array(Arrays& owner, std::string name, long size, Element element, Role role, Random random);

  const std::string& name() const { return name_; }
  Role role() const { return role_; }
  Element element() const { return element_; }
  std::size_t bytes() const { return count * element_.bytes; }
  bool has_initial_values() const { return role_ == Role::input || role_ == Role::in_out; }
  bool is_checked() const { return role_ == Role::in_out || role_ == Role::output; }
  bool is_allocated() const { return device != nullptr; }
  double host_bytes_needed() const;
  double device_bytes_needed() const;

  void allocate() override;
  void open_initial(long index) override;
  void open_expected(long index) override;
  void read(long index, void* value) override;
  void write(const void* values) override;

  void allocate_now();
  std::span<char> start_expected();
  bool was_expected() const { return expected_count > 0; }
  std::uint64_t initial_checksum();

  void make_fresh();  // initial values or poison, on the device
  void upload();
  void download();
  Elements downloaded();  // what the device holds now
  void restore();

  Tolerance tolerance() const;
  std::optional<Mismatch> mismatch(Tolerance tolerance);  // of what was last downloaded
  bool was_changed();                                     // for an input
  long abnormal_values();

 private:
  Elements elements(void* data) const { return {element_, data, count}; }
  void* fetched();
  void check_index(long index) const;

  Arrays* owner_;
  std::string name_;
  Element element_;
  Role role_;
  Random random_;
  std::optional<DeviceMemory> working_;
  std::optional<DeviceMemory> pristine_;  // what `restore` copies from, on the device itself
  std::optional<HostMemory> initial_;
  std::optional<HostMemory> expected_;
  std::optional<HostMemory> fetched_;
  std::optional<std::uint64_t> checksum_;
};

}  // namespace paceline::detail
