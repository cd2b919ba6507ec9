#include "tolerance/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tolerance/precisions.hpp"

namespace paceline::detail {

std::string errors_json(Arrays& arrays, const TestVector& test) {
  // The rms of one rounding's relative error, over values that are spread evenly in their
  // logarithm.
  constexpr double rounding_in_epsilons = 0.212;
  Strings list;
  for (const Column& column : arrays.columns()) {
    if (!is_floating(column.type())) continue;
    double scale = test.magnitudes[column.index()].rms;
    if (const auto partner = column.partner()) {
      scale = std::hypot(scale, test.magnitudes[*partner].rms) / std::numbers::sqrt2;
    }
    const Magnitudes errors =
        errors_of(column.downloaded(), test.expected_of(column), scale > 0 ? scale : 1);
    JsonObject entry;
    entry.text("array", column.name()).number("largest", errors.largest).number("rms", errors.rms);
    list.push_back(
        entry.number("rounding", rounding_in_epsilons * epsilon_of(column.type())).json());
  }
  return json_array(list);
}

void report_precisions(const Arrays& arrays, JsonObject& reply) {
  const std::optional<Precision> inputs = input_precision(arrays);
  if (!inputs) return;
  const auto output = std::ranges::find_if(
      arrays, [](const Array& array) { return array.is_checked() && is_floating(array.type()); });
  const ElementType& usual =
      *inputs == Precision::f64 ? element_type<double>() : element_type<float>();
  const Precision accumulator =
      accumulator_precision(arrays, output == arrays.end() ? usual : output->type());
  JsonObject precision;
  precision.text("inputs", name_of(*inputs)).text("accumulator", name_of(accumulator));
  reply.encoded("precision", precision.json());
  reply.encoded("arithmetic", json_strings(arithmetic_types(arrays)));
}

}  // namespace paceline::detail
