// What c.check keeps of a benchmark's own test of its results.
#pragma once

#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "paceline/buffer.hpp"

namespace paceline::detail {

class OwnTest {
 public:
  virtual ~OwnTest() = default;

  // Why the results are wrong; empty if they are right. `values` has a pointer for each array.
  virtual std::string fault(const void* const* values, const long* counts) = 0;
};

template <typename Test, typename... Types>
class TestOf : public OwnTest {
 public:
  explicit TestOf(Test test) : test_(std::move(test)) {}

  std::string fault(const void* const* values, const long* counts) override {
    return call(values, counts, std::index_sequence_for<Types...>());
  }

 private:
  template <std::size_t... Index>
  std::string call([[maybe_unused]] const void* const* values, [[maybe_unused]] const long* counts,
                   std::index_sequence<Index...> /*arrays*/) {
    const auto answer = test_(std::span<const Types>(static_cast<const Types*>(values[Index]),
                                                     static_cast<std::size_t>(counts[Index]))...);
    if constexpr (std::is_same_v<decltype(answer), const bool>) {
      return answer ? "" : "it returned false";
    } else {
      static_assert(std::is_constructible_v<std::string, decltype(answer)>,
                    "a test returns a bool, or a string that is empty if the result is right");
      return std::string(answer);
    }
  }

  Test test_;
};

}  // namespace paceline::detail
