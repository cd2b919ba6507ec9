// All the arrays of a case: allocated together, made fresh together, checked together.
#pragma once

#include <deque>

#include "core/array.hpp"

namespace paceline::detail {

class Arrays {
 public:
  Array& add(const std::string& name, long count, Element element, Role role, Random random);

  // Allocates those that are not yet, or says that they cannot all fit.
  void allocate();

  void make_fresh();
  void restore();
  void upload();
  void download();

  // After one call from fresh state. These throw WrongAnswer.
  void check_outputs();
  void check_inputs();

  // Of the outputs' elements, with `relative` in place of each array's own relative tolerance.
  long count_mismatches(double relative);

  // In the state that calls accumulate.
  long abnormal_values();

  double bytes() const;

  auto begin() { return arrays_.begin(); }
  auto end() { return arrays_.end(); }

 private:
  std::deque<Array> arrays_;  // buffers point into it
};

}  // namespace paceline::detail
