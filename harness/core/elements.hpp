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

struct Tolerance {
  double relative;
  double absolute;
};

struct Mismatch {
  long count;
  std::string text;  // about the first element, and how many there are
};

// NaN and infinity are always out of tolerance, and integers must be equal.
std::optional<Mismatch> find_mismatch(const std::string& name, const Elements& values,
                                      const void* expected, Tolerance tolerance);

// Raises the first element by `distance`, and at least to the next value. Says by how much.
std::string shift_element(const Elements& values, double distance);

// Floating-point values that are zero, denormal, infinite or NaN.
long count_abnormal(const Elements& values);

}  // namespace paceline::detail
