// Loops over arrays whose element type is known only at run time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "paceline/element.hpp"
#include "paceline/random.hpp"

namespace paceline::detail {

struct Elements {
  Element element;
  void* data;
  long count;
};

// Of an element of the expected values.
std::size_t wide_bytes(Element element);

void fill_random(const Elements& values, Random random);

// NaN, or for integers a pattern that a kernel is unlikely to produce.
void fill_poison(const Elements& values);

void widen(const Elements& values, void* wide);

// A few units in the last place, times the square root of `terms`; 0 for integers.
double default_tolerance(Element element, double terms);

// Describes the first element that is out of tolerance, and how many are. NaN and infinity always
// are, and integers must be equal.
std::optional<std::string> find_mismatch(const std::string& name, const Elements& values,
                                         const void* expected, double relative, double absolute);

// Floating-point values that are zero, denormal, infinite or NaN.
long count_abnormal(const Elements& values);

}  // namespace paceline::detail
