#include "tolerance/precisions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace paceline::detail {
namespace {

struct PrecisionFacts {
  const char* name;
  int digits;
  const char* arithmetic;  // as `paceline probe` names its peaks
};

// In the order of Precision.
constexpr std::array<PrecisionFacts, 7> precision_facts{{{"f64", 53, "f64"},
                                                         {"f32", 24, "f32"},
                                                         {"tf32", 11, "tf32"},
                                                         {"f16", 11, "f16"},
                                                         {"bf16", 8, "bf16"},
                                                         {"e4m3", 4, "fp8"},
                                                         {"e5m2", 3, "fp8"}}};

const PrecisionFacts& facts_of(Precision precision) {
  return precision_facts.at(static_cast<std::size_t>(precision));
}

// The last with the format's digits, which is f16 and not tf32.
Precision precision_of(const FloatFormat& format) {
  const auto* after = std::ranges::find_if(
      precision_facts, [&](const PrecisionFacts& each) { return each.digits < format.digits; });
  return static_cast<Precision>(after - precision_facts.begin() - 1);
}

// Those of the arrays that satisfy `counts` which have at least a sixteenth of the longest's
// length.
template <typename Predicate>
std::vector<const Array*> long_arrays(const Arrays& arrays, Predicate counts) {
  std::vector<const Array*> found;
  long longest = 0;
  for (const Array& array : arrays) {
    if (!counts(array)) continue;
    found.push_back(&array);
    longest = std::max(longest, array.count);
  }
  std::erase_if(found, [&](const Array* array) { return array->count < longest / 16; });
  return found;
}

// Inputs of one or two bytes may hold the bits of half types, and matrix units also multiply
// integers of one byte, as fast as fp8. Zero if there are none.
std::size_t bytes_of_short_integers(const Arrays& arrays) {
  std::size_t bytes = 0;
  for (const Array* array : long_arrays(arrays, std::mem_fn(&Array::has_initial_values))) {
    const ElementType& type = array->type();
    if (!is_floating(type) && type.bytes <= 2) bytes = bytes == 1 ? 1 : type.bytes;
  }
  return bytes;
}

bool lets_tf32_pass(const Arrays& arrays) {
  return !arrays.columns().empty() &&
         std::ranges::all_of(arrays.columns(), [](const Column& column) {
           const std::optional<Tolerance>& own = column.array().own_tolerance();
           return own && (own->relative >= epsilon_of(Precision::tf32) / 16 || own->absolute > 0);
         });
}

}  // namespace

const char* name_of(Precision precision) {
  return facts_of(precision).name;
}

double epsilon_of(Precision precision) {
  return std::ldexp(1, 1 - facts_of(precision).digits);
}

std::optional<Precision> input_precision(const Arrays& arrays) {
  auto operands = long_arrays(arrays, [](const Array& array) {
    return array.has_initial_values() && is_floating(array.type());
  });
  std::optional<Precision> coarsest;
  if (arrays.named_precision) {
    coarsest = arrays.named_precision->inputs;
  } else if (operands.empty()) {
    operands = long_arrays(arrays, [](const Array& array) { return is_floating(array.type()); });
  }
  for (const Array* array : operands) {
    const Precision own = precision_of(array->type().format);
    if (!coarsest || epsilon_of(own) > epsilon_of(*coarsest)) coarsest = own;
  }
  return coarsest;
}

Precision accumulator_precision(const Arrays& arrays, const ElementType& output) {
  return arrays.named_precision ? arrays.named_precision->accumulator
                                : precision_of(output.accumulator);
}

std::vector<std::string> arithmetic_types(const Arrays& arrays) {
  const std::optional<Precision> inputs = input_precision(arrays);
  if (inputs && (*inputs != Precision::f32 || arrays.named_precision)) {
    return {facts_of(*inputs).arithmetic};
  }
  const std::size_t bytes = bytes_of_short_integers(arrays);
  if (bytes > 0) return {"f32", bytes == 1 ? "fp8" : "f16"};
  if (!inputs) return {};
  if (lets_tf32_pass(arrays)) return {"f32", "tf32"};
  return {"f32"};
}

}  // namespace paceline::detail
