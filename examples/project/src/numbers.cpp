#include "numbers.hpp"

std::uint64_t sum_numbers(std::string_view text) {
  std::uint64_t sum = 0;
  std::uint64_t number = 0;
  for (const char letter : text) {
    if (letter >= '0' && letter <= '9') {
      number = 10 * number + (letter - '0');
    } else {
      sum += number;
      number = 0;
    }
  }
  return sum + number;
}
