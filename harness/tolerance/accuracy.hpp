// How accurate a right kernel is, and in which precisions: the part of a result that says so.
#pragma once

#include "check/test_vector.hpp"
#include "core/channel.hpp"

namespace paceline::detail {

// A list with the errors of each floating-point column, as the last call has left it.
std::string errors_json(Arrays& arrays, const TestVector& test);

// Adds `precision` and `arithmetic`, if the case has floating-point arrays.
void report_precisions(const Arrays& arrays, JsonObject& reply);

}  // namespace paceline::detail
