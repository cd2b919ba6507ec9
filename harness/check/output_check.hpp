// Decides whether the outputs are right for a test vector, and with what tolerance. That is
// widened only for outputs that fail without it.
#pragma once

#include "check/reference.hpp"

namespace paceline::detail {

struct Fault {
  const Column* column;  // null if a test of the benchmark's own has failed
  std::string text;
};

// `poison` is what the outputs held before the call.
std::optional<Fault> find_fault(Arrays& arrays, Reference& reference, TestVector& test,
                                Poison poison);

// The part of that which the benchmark's own tests do.
std::optional<Fault> find_own_fault(const Reference& reference, const TestVector& test,
                                    Poison poison);

// The tolerance of one element on the declared inputs, as far as it has been widened.
double largest_allowed_error(Arrays& arrays, Reference& reference, const Column& column,
                             long index);

// Whether such a fault is the kernel's. It is not if the reference ignores its inputs, as one that
// reads a file of results does, or if it does not work in a snapshot.
bool is_kernels_fault(const Fault& fault, Reference& reference, const TestVector& test);

// Throws WrongAnswer if an output of zeros would pass.
void require_that_zeros_fail(Arrays& arrays, Reference& reference);

// The same for a call that does nothing, where there are only in_out arrays.
void require_that_a_no_op_fails(Arrays& arrays, Reference& reference);

}  // namespace paceline::detail
