#include "arrays/elements.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "arrays/host_memory.hpp"
#include "arrays/record.hpp"
#include "paceline/benchmark.hpp"
#include "paceline/case.hpp"

namespace paceline::detail {
namespace {

// The distance between the type's values around `value`. Denormals have that of the least normals.
double spacing_at(const ElementType& type, double value) {
  const double size = std::max(std::abs(value), type.format.smallest_normal);
  return std::ldexp(epsilon_of(type), std::ilogb(size));
}

double round_down(const ElementType& type, double bound) {
  const double spacing = spacing_at(type, bound);
  return std::floor(bound / spacing) * spacing;
}

}  // namespace

std::string Elements::text_at(long index) const {
  if (is_floating(type)) return std::isnan(at(index)) ? "nan" : Value::shortest_text(at(index));
  return read_typed(*this, [&]<typename T>(T* values) -> std::string {
    if constexpr (std::is_integral_v<T>) {  // a double does not hold them all
      if (type.is_signed) return std::to_string(static_cast<std::make_signed_t<T>>(values[index]));
    }
    return std::to_string(values[index]);
  });
}

const ElementType& wide_of(const ElementType& type) {
  if (type.record) return type.record->is_complex ? complex_type(element_type<double>()) : type;
  return is_floating(type) ? element_type<double>() : type;
}

double epsilon_of(const FloatFormat& format) {
  return format.digits > 0 ? std::ldexp(1, 1 - format.digits) : 0;
}

double round_up(const ElementType& type, double bound) {
  return -round_down(type, -bound);
}

double value_below(const ElementType& type, double bound) {
  return round_down(type, std::nextafter(bound, std::numeric_limits<double>::lowest()));
}

void copy_to_floats(const Elements& values, float* floats) {
  parallel_ranges(values.count, light_grain, [&](long begin, long end) {
    for (long i = begin; i < end; ++i) floats[i] = static_cast<float>(values.at(i));
  });
}

void set_from_floats(const Elements& values, const float* floats) {
  parallel_ranges(values.count, light_grain, [&](long begin, long end) {
    for (long i = begin; i < end; ++i) values.set(i, floats[i]);
  });
}

void widen(const Elements& values, void* wide) {
  if (const Record* record = values.type.record) {
    if (record->is_complex) widen({*record->scalar, values.data, 2 * values.count}, wide);
    if (!record->is_complex) std::memcpy(wide, values.data, values.bytes());
    return;
  }
  read_typed(values, [&]<typename T>(T* data) {
    std::copy_n(data, values.count, static_cast<Wide<T>*>(wide));
  });
}

long count_abnormal(const Elements& values) {
  return read_typed(values, [&]<typename T>(T* data) -> long {
    if constexpr (std::is_floating_point_v<T>) {
      const auto smallest = static_cast<T>(values.type.format.smallest_normal);
      return std::count_if(data, data + values.count, [=](T each) {
        return !std::isfinite(each) || std::abs(each) < smallest;
      });
    } else {
      return 0;
    }
  });
}

}  // namespace paceline::detail
