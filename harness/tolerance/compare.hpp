// Compares what a kernel wrote with what the reference expects.
#pragma once

#include <optional>
#include <string>

#include "arrays/elements.hpp"

namespace paceline::detail {

// Element i passes if |got - expected| <= absolute + relative * |expected| + widening[i].
// For a part of a complex number, |expected| is the modulus, and `partner` has the other parts.
struct Tolerance {
  double relative;
  double absolute;
  const double* widening = nullptr;
  const double* partner = nullptr;
};

struct Mismatch {
  long count;
  long first;
};

// NaN never passes, and an infinity only where the same one is expected.
std::optional<Mismatch> find_mismatch(const Elements& values, const Elements& expected,
                                      Tolerance tolerance);

// Describes the first wrong element, whose `name` is such as "y[3]", and says how many there are.
// `poison` is what the array held before the call.
std::string mismatch_text(const std::string& name, const Elements& values, const Elements& expected,
                          const Mismatch& mismatch, std::optional<std::uint64_t> poison);

// A summary of an array of expected floating-point values.
struct Magnitudes {
  double rms = 0;  // of the finite ones, like `largest`
  double largest = 0;
  bool has_nan = false;
  bool has_infinity = false;
  bool has_positive = false;
  bool has_negative = false;
};

Magnitudes magnitudes_of(const Elements& expected);

// The same for (values - expected) / scale.
Magnitudes errors_of(const Elements& values, const Elements& expected, double scale);

}  // namespace paceline::detail
