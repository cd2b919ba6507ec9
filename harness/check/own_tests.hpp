// Runs the tests that a benchmark has given to c.check.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arrays/arrays.hpp"
#include "paceline/own_test.hpp"

namespace paceline::detail {

class OwnTests {
 public:
  void add(std::vector<Array*> arrays, std::unique_ptr<OwnTest> test);
  bool empty() const { return tests_.empty(); }

  // Whether a test looks at a result outside the arrays, of which their digest says nothing.
  bool sees_other_results() const;

  // Why what the last call has left is wrong. `poison` is what the outputs held before it.
  std::optional<std::string> fault(Poison poison) const;

  // These throw WrongAnswer if a test would pass without the kernel's work. Call the first before
  // any call, and the second after a right one. It returns how many spoiled results were refused.
  void require_failure_before_calls() const;
  long require_that_spoiled_results_fail(bool is_audit) const;

 private:
  struct Entry {
    std::vector<Array*> arrays;
    std::unique_ptr<OwnTest> test;

    std::string name() const;
    std::string fault_on(const std::vector<const void*>& values) const;
    bool passes_safely(const std::vector<const void*>& values) const;
  };

  std::vector<Entry> tests_;
};

}  // namespace paceline::detail
