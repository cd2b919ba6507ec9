// Copies, on the host, of what some arrays hold on the device. Copies on the device would change
// the times that follow: on an H200, by 0.14 µs for each CUDA launch.
#pragma once

#include <map>
#include <vector>

#include "arrays/array.hpp"

namespace paceline::detail {

class HostCopies {
 public:
  explicit HostCopies(std::vector<Array*> arrays) : arrays_(std::move(arrays)) {
    for (Array* array : arrays_) {
      HostMemory& copy = copies_[array] = HostMemory(array->bytes());
      device().download(copy.data(), array->device, 0, array->bytes());
    }
  }

  Elements of(const Array& array) const { return array.elements(copies_.at(&array).data()); }

  void put_back() const {
    for (const Array* array : arrays_) {
      if (device().facts().is_host) {  // each thread its own share
        device().copy(array->device, of(*array).data, array->bytes());
      } else {
        device().upload(array->device, 0, of(*array).data, array->bytes());
      }
    }
    device().settle();
  }

 private:
  std::vector<Array*> arrays_;
  std::map<const Array*, HostMemory> copies_;
};

}  // namespace paceline::detail
