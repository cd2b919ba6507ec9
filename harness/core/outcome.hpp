// Ends a case early. Any other exception means `failed`.
#pragma once

#include <stdexcept>

namespace paceline::detail {

class WrongAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Skipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace paceline::detail
