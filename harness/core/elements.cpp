#include "core/elements.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/host_memory.hpp"
#include "paceline/benchmark.hpp"
#include "paceline/case.hpp"

#if __FINITE_MATH_ONLY__
#error "the checks must see NaN: compile the harness with -fno-fast-math"
#endif

namespace paceline::detail {
namespace {

constexpr int integer_poison = 0xa5;
constexpr int floating_poison = 0xff;

// Calls `visit` with the data as floats, doubles, or unsigned integers of the right width.
template <typename Visit>
auto with_typed(const Elements& values, Visit visit) {
  const bool floating = values.element.kind == Kind::floating;
  switch (values.element.bytes) {
    case 1:
      return visit(static_cast<std::uint8_t*>(values.data));
    case 2:
      return visit(static_cast<std::uint16_t*>(values.data));
    case 4:
      if (floating) return visit(static_cast<float*>(values.data));
      return visit(static_cast<std::uint32_t*>(values.data));
    default:
      if (floating) return visit(static_cast<double*>(values.data));
      return visit(static_cast<std::uint64_t*>(values.data));
  }
}

template <typename Predicate>
long count_where(long count, Predicate predicate) {
  std::atomic<long> total = 0;
  parallel_ranges(count, light_grain, [&](long begin, long end) {
    long found = 0;
    for (long i = begin; i < end; ++i) found += predicate(i) ? 1 : 0;
    total += found;
  });
  return total;
}

template <typename T>
T random_value(Random& random) {
  if constexpr (std::is_floating_point_v<T>) {
    // On a grid that T holds exactly, so that rounding cannot reach 1.5.
    constexpr int bits = std::numeric_limits<T>::digits - 1;
    const auto steps = static_cast<std::int64_t>(random() >> (64 - bits));
    return T{0.5} + static_cast<T>(steps) * std::numeric_limits<T>::epsilon();
  } else {
    return static_cast<T>(random.integer(1, 100));
  }
}

template <typename T>
std::string value_text(T value, Kind kind) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(value) ? "nan" : Value::shortest_text(value);
  } else if (kind == Kind::signed_integer) {
    return std::to_string(static_cast<std::make_signed_t<T>>(value));
  } else {
    return std::to_string(value);
  }
}

int poison_of(Element element) {
  return element.kind == Kind::floating ? floating_poison : integer_poison;
}

bool is_poison(const Elements& values, long index) {
  const auto* first = static_cast<const unsigned char*>(values.data) + index * values.element.bytes;
  return std::all_of(first, first + values.element.bytes,
                     [&](int byte) { return byte == poison_of(values.element); });
}

}  // namespace

std::size_t wide_bytes(Element element) {
  return element.kind == Kind::floating ? sizeof(double) : element.bytes;
}

void fill_random(const Elements& values, Random random) {
  with_typed(values, [&]<typename T>(T* data) {
    parallel_ranges(values.count, light_grain, [&](long begin, long end) {
      Random own = random;
      own.discard(begin);
      for (long i = begin; i < end; ++i) data[i] = random_value<T>(own);
    });
  });
}

void fill_poison(const Elements& values) {
  const std::size_t bytes = values.element.bytes;
  parallel_ranges(values.count, light_grain, [&](long begin, long end) {
    std::memset(static_cast<char*>(values.data) + begin * bytes, poison_of(values.element),
                (end - begin) * bytes);
  });
}

void widen(const Elements& values, void* wide) {
  with_typed(values, [&]<typename T>(T* data) {
    std::copy_n(data, values.count, static_cast<Wide<T>*>(wide));
  });
}

double default_tolerance(Element element, double terms) {
  if (element.kind != Kind::floating) return 0;
  const double epsilon = element.bytes == sizeof(float) ? std::numeric_limits<float>::epsilon()
                                                        : std::numeric_limits<double>::epsilon();
  return 4 * epsilon * std::sqrt(std::max(terms, 1.0));
}

std::optional<Mismatch> find_mismatch(const std::string& name, const Elements& values,
                                      const void* expected, Tolerance tolerance) {
  return with_typed(values, [&]<typename T>(T* got) -> std::optional<Mismatch> {
    const auto* wanted = static_cast<const Wide<T>*>(expected);
    const auto is_wrong = [&](long i) {
      if constexpr (std::is_floating_point_v<T>) {
        const double error = std::abs(got[i] - wanted[i]);
        const double allowed = tolerance.absolute + tolerance.relative * std::abs(wanted[i]);
        return !std::isfinite(error) || std::isnan(allowed) || error > allowed;
      } else {
        return got[i] != wanted[i];
      }
    };
    const long wrong = count_where(values.count, is_wrong);
    if (wrong == 0) return std::nullopt;

    long first = 0;
    while (!is_wrong(first)) ++first;
    const Kind kind = values.element.kind;
    const std::string text = name + "[" + std::to_string(first) + "] is " +
                             value_text(got[first], kind) +
                             (is_poison(values, first) ? " (never written)" : "") + ", expected " +
                             value_text(wanted[first], kind) + "; " + std::to_string(wrong) +
                             " of " + std::to_string(values.count) + " elements differ";
    return Mismatch{wrong, text};
  });
}

std::string shift_element(const Elements& values, double distance) {
  return with_typed(values, [&]<typename T>(T* data) {
    const T before = *data;
    if constexpr (std::is_floating_point_v<T>) {
      const T next = std::nextafter(before, std::numeric_limits<T>::max());
      *data = std::max(static_cast<T>(before + distance), next);
    } else {
      ++*data;
    }
    return value_text(static_cast<T>(*data - before), values.element.kind);
  });
}

long count_abnormal(const Elements& values) {
  return with_typed(values, [&]<typename T>(T* data) -> long {
    if constexpr (std::is_floating_point_v<T>) {
      return count_where(values.count, [&](long i) { return !std::isnormal(data[i]); });
    } else {
      return 0;
    }
  });
}

}  // namespace paceline::detail
