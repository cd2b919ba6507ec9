// An array of a case: its initial values, its expected values, and its place on the device.
#pragma once

#include <span>

#include "paceline/element.hpp"

namespace paceline {

class Case;

namespace detail {

// What inline code needs of an array. Memory comes on first use, so that the arrays of a case are
// weighed together before any is allocated. A pointer is null, or its count zero, until that side
// has been opened: that is how the harness learns what the set-up has seen.
class ArrayAccess {
 public:
  virtual ~ArrayAccess() = default;

  virtual void open_device() = 0;
  virtual void open_data() = 0;
  virtual void open_initial(long index) = 0;   // or throws, with the reason
  virtual void open_expected(long index) = 0;  // likewise
  virtual void read(long index, void* value) = 0;
  virtual void write(const void* values) = 0;
  virtual void set_range(double low, double high) = 0;
  virtual void set_tolerance(double relative, double absolute) = 0;

  long count = 0;
  void* device = nullptr;
  void* data = nullptr;  // the same, for code that is not a launch
  void* initial = nullptr;
  void* expected = nullptr;
  unsigned long initial_count = 0;
  unsigned long expected_count = 0;

  double terms = 1;
  double magnitude = 0;
};

[[noreturn]] void refuse_host_pointer();

}  // namespace detail

// A handle: copies refer to the same array.
template <typename T>
class Buffer {
 public:
  using Wide = detail::Wide<T>;

  explicit Buffer(detail::ArrayAccess& array) : array_(&array) {}

  long size() const { return array_->count; }

  // For the reference: the initial value. A floating-point one comes as a double, and a complex one
  // as a pair of those.
  Wide operator[](long index) const {
    if (static_cast<unsigned long>(index) >= array_->initial_count) array_->open_initial(index);
    return detail::to_wide(static_cast<const T*>(array_->initial)[index]);
  }

  // For the reference: what the element must hold after one call. It starts as the initial value
  // for `in_out`, and as zero for `output`.
  Wide& expected(long index) const {
    if (static_cast<unsigned long>(index) >= expected_count()) array_->open_expected(index);
    return static_cast<Wide*>(array_->expected)[index];
  }

  // The same without a bounds check on each element, for a reference whose speed matters.
  std::span<const T> initial() const {
    if (array_->initial_count == 0) array_->open_initial(0);
    return {static_cast<const T*>(array_->initial), array_->initial_count};
  }
  std::span<Wide> expected() const {
    if (expected_count() == 0) array_->open_expected(0);
    return {static_cast<Wide*>(array_->expected), expected_count()};
  }

  // For existing code: host memory in a .cpp file, device memory in a .cu file.
  T* data() const {
#ifdef PACELINE_DATA_IS_OPAQUE
    detail::refuse_host_pointer();
#else
    if (array_->data == nullptr) array_->open_data();
    return static_cast<T*>(array_->data);
#endif
  }

  // The device's own pointer or handle, as a launch passes it.
  T* on_device() const {
    if (array_->device == nullptr) array_->open_device();
    return static_cast<T*>(array_->device);
  }

  // Inside `run`: waits for the device and fetches the element's current value.
  T read(long index) const {
    T value{};
    array_->read(index, &value);
    return value;
  }

  // Inside `run`: sets all elements from host memory, for a result that arises outside the arrays.
  void write(const T* values) const { array_->write(values); }

  // Each element is a sum of `count` terms, which widens the default tolerance by its square root.
  template <typename Count>
  Buffer terms(Count count) const {
    array_->terms = static_cast<double>(count);
    return *this;
  }

  // Terms cancel: an element is judged as if it were larger by `size`, the size of its partial
  // sums.
  Buffer magnitude(double size) const {
    array_->magnitude = size;
    return *this;
  }

  Buffer tolerance(double relative, double absolute = 0) const {
    array_->set_tolerance(relative, absolute);
    return *this;
  }

  // The kernel is meant only for values in [low, high), or for integers from low to high. The array
  // gets no others, in timed calls or in checks.
  Buffer range(double low, double high) const {
    array_->set_range(low, high);
    return *this;
  }

 private:
  friend class Case;

  // The threads of a parallel reference may open the array at the same time.
  unsigned long expected_count() const {
    return __atomic_load_n(&array_->expected_count, __ATOMIC_RELAXED);
  }

  detail::ArrayAccess* array_;
};

}  // namespace paceline
