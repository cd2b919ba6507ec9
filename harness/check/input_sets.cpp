#include "check/input_sets.hpp"

#include <utility>

#include "paceline/benchmark.hpp"

namespace paceline::detail {
namespace {

std::string values_text(Array& array, Style style) {
  if (array.values().range) return "negative values";
  if (!is_floating(array.type())) {
    return style == Style::negative ? "values from -100 to -1" : "values from -100 to 100";
  }
  const auto scale = static_cast<long>(overflow_scale(array.type()));
  const auto between = [](long low, long high) {
    return "values from " + std::to_string(low) + " to " + std::to_string(high);
  };
  if (style == Style::negative) return between(-scale * 3 / 2, -scale / 2);
  if (style == Style::large) return between(scale / 2, scale * 3 / 2);
  return style == Style::wide ? between(-scale, scale) : between(-2, 2);
}

}  // namespace

InputSet inputs_with(const Arrays& arrays, const ArrayList& group, const Draw& draw) {
  InputSet inputs = arrays.declared_set();
  for (const Array* array : group) inputs[array->index()] = draw;
  return inputs;
}

TestVector drawn_again(const Arrays& arrays, const ArrayList& group) {
  return {.inputs = inputs_with(arrays, group, {.number = 1}),
          .name = "new values of " + names_of(group)};
}

TestVector harder_values(const Arrays& arrays, const ArrayList& group, Style style) {
  std::string name;
  ArrayList alike;
  for (std::size_t i = 0; i < group.size(); ++i) {
    alike.push_back(group[i]);
    const std::string text = values_text(*group[i], style);
    if (i + 1 < group.size() && values_text(*group[i + 1], style) == text) continue;
    name += (name.empty() ? "" : ", and ") + text + " in " + names_of(std::exchange(alike, {}));
  }
  return {.inputs = inputs_with(arrays, group, {.style = style, .number = 2}),
          .name = name,
          .advice = range_advice(group)};
}

TestVector unseen(Arrays& arrays, long number, Distance distance) {
  TestVector test{.inputs = arrays.declared_set(), .name = "inputs that no call has seen"};
  for (Array* array : arrays.where(&Array::varies)) {
    const Edit edit = array->values().is_generated() ? Edit::neighbour : Edit::jitter;
    test.inputs[array->index()] = distance == Distance::near || !array->has_other_draws()
                                      ? Draw{.edit = edit, .step = 1 + number}
                                      : Draw{.number = 2 + number};
  }
  return test;
}

std::string range_advice(const ArrayList& group) {
  std::string calls;
  for (Array* array : group) {
    if (array->values().range) continue;
    const Range range = default_range(array->type());
    calls += (calls.empty() ? "" : " and ") + array->name() + ".range(" +
             Value::shortest_text(range.low) + ", " + Value::shortest_text(range.high) + ")";
  }
  if (calls.empty()) return "";
  return "if the kernel is meant for a narrower range, say so with " + calls;
}

}  // namespace paceline::detail
