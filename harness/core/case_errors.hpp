// The exceptions that end a case early. Any other exception gives it the status `failed`.
#pragma once

#include <stdexcept>

namespace paceline::detail {

class WrongAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The user's parameter or file is at fault, and not the benchmark.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Skipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace paceline::detail
