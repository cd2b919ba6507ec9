#include "arrays/elements.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "paceline/benchmark.hpp"

namespace paceline::detail {
namespace {

// Calls `visit` with one element in its own type, which may be signed.
template <typename Visit>
auto with_element(const Elements& values, long index, Visit visit) {
  return with_typed(values, [&]<typename T>(T* data) {
    if constexpr (std::is_integral_v<T>) {
      if (values.element.kind == Kind::signed_integer) {
        return visit(reinterpret_cast<std::make_signed_t<T>*>(data)[index]);
      }
    }
    return visit(data[index]);
  });
}

}  // namespace

double Elements::at(long index) const {
  return with_element(*this, index, [](auto value) { return static_cast<double>(value); });
}

void Elements::set(long index, double value) const {
  with_element(*this, index, [&]<typename T>(T& place) { place = static_cast<T>(value); });
}

std::string Elements::text_at(long index) const {
  return with_element(*this, index, []<typename T>(T value) -> std::string {
    if constexpr (std::is_floating_point_v<T>) {
      return std::isnan(value) ? "nan" : Value::shortest_text(value);
    } else {
      return std::to_string(value);
    }
  });
}

double epsilon_of(Element element) {
  if (!is_floating(element)) return 0;
  return is_f32(element) ? std::numeric_limits<float>::epsilon()
                         : std::numeric_limits<double>::epsilon();
}

void widen(const Elements& values, void* wide) {
  with_typed(values, [&]<typename T>(T* data) {
    std::copy_n(data, values.count, static_cast<Wide<T>*>(wide));
  });
}

long count_abnormal(const Elements& values) {
  return with_typed(values, [&]<typename T>(T* data) -> long {
    if constexpr (std::is_floating_point_v<T>) {
      return std::count_if(data, data + values.count, [](T each) { return !std::isnormal(each); });
    } else {
      return 0;
    }
  });
}

}  // namespace paceline::detail
