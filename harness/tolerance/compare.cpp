#include "tolerance/compare.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "arrays/host_memory.hpp"
#include "paceline/case.hpp"

#if __FINITE_MATH_ONLY__
#error "the checks must see NaN: compile the harness with -fno-fast-math"
#endif

namespace paceline::detail {
namespace {

constexpr double largest_double = std::numeric_limits<double>::max();

template <typename Predicate>
std::optional<Mismatch> find_where(long count, Predicate is_wrong) {
  std::atomic<long> total = 0;
  parallel_ranges(count, light_grain, [&](long begin, long end) {
    long found = 0;
    for (long i = begin; i < end; ++i) found += is_wrong(i) ? 1 : 0;
    total += found;
  });
  if (total == 0) return std::nullopt;
  long first = 0;
  while (first + 1 < count && !is_wrong(first)) ++first;  // another thread may be writing
  return Mismatch{total, first};
}

// Exact also beyond the integers that a double holds.
template <typename T>
double distance(T left, T right, bool is_signed) {
  using Signed = std::make_signed_t<T>;
  const bool is_less =
      is_signed ? static_cast<Signed>(left) < static_cast<Signed>(right) : left < right;
  return static_cast<double>(static_cast<T>(is_less ? right - left : left - right));
}

template <typename ValueAt>
Magnitudes summarise(long count, ValueAt value_at) {
  std::vector<Magnitudes> parts(count / light_grain + 1);
  parallel_ranges(count, light_grain, [&](long begin, long end) {
    Magnitudes part;
    for (long i = begin; i < end; ++i) {
      const double value = value_at(i);
      const double size = std::abs(value);
      if (size <= largest_double) {
        part.rms += size * size;
        part.largest = std::max(part.largest, size);
        part.has_positive |= value > 0;
        part.has_negative |= value < 0;
      } else {
        (std::isnan(size) ? part.has_nan : part.has_infinity) = true;
      }
    }
    parts[begin / light_grain] = part;
  });
  Magnitudes all;
  for (const Magnitudes& part : parts) {
    all = {all.rms + part.rms,
           std::max(all.largest, part.largest),
           all.has_nan || part.has_nan,
           all.has_infinity || part.has_infinity,
           all.has_positive || part.has_positive,
           all.has_negative || part.has_negative};
  }
  // The squares may have overflowed.
  all.rms = std::min(std::sqrt(all.rms / static_cast<double>(count)), all.largest);
  return all;
}

}  // namespace

std::optional<Mismatch> find_mismatch(const Elements& values, const Elements& expected,
                                      Tolerance tolerance) {
  const auto allowed = [tolerance](long i, double wanted) {
    const double widening = tolerance.widening ? tolerance.widening[i] : 0;
    const double size =
        tolerance.partner ? std::hypot(wanted, tolerance.partner[i]) : std::abs(wanted);
    return std::min(tolerance.absolute + tolerance.relative * size + widening, largest_double);
  };
  return read_typed(values, [&]<typename T>(T* got) {
    const auto* wanted = static_cast<const Wide<T>*>(expected.data);
    return find_where(values.count, [=](long i) {
      if (got[i] == wanted[i]) return false;
      if constexpr (std::is_floating_point_v<T>) {
        return !(std::abs(got[i] - wanted[i]) <= allowed(i, wanted[i]));
      } else {
        return distance(got[i], wanted[i], values.type.is_signed) > allowed(i, expected.at(i));
      }
    });
  });
}

std::string mismatch_text(const std::string& name, const Elements& values, const Elements& expected,
                          const Mismatch& mismatch, std::optional<std::uint64_t> poison) {
  const void* element = values.place(mismatch.first);
  const bool is_poison = poison && std::memcmp(element, &*poison, values.type.bytes) == 0;
  return name + " is " + values.text_at(mismatch.first) + (is_poison ? " (never written)" : "") +
         ", expected " + expected.text_at(mismatch.first) + "; " + std::to_string(mismatch.count) +
         " of " + std::to_string(values.count) + " elements differ";
}

Magnitudes magnitudes_of(const Elements& expected) {
  const auto* values = static_cast<const double*>(expected.data);
  return summarise(expected.count, [=](long i) { return values[i]; });
}

Magnitudes errors_of(const Elements& values, const Elements& expected, double scale) {
  const auto* wanted = static_cast<const double*>(expected.data);
  return read_typed(values, [&]<typename T>(T* got) {
    if constexpr (std::is_floating_point_v<T>) {
      return summarise(values.count, [=](long i) { return (got[i] - wanted[i]) / scale; });
    } else {
      return Magnitudes();
    }
  });
}

}  // namespace paceline::detail
