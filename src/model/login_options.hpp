// The options of common programs that take a password, though their names do not say so.
#pragma once

#include <optional>
#include <string_view>

namespace paceline {

struct LoginOption {
  std::size_t start = 0;   // of its value
  std::string_view label;  // for the mask; empty if the value is USER:PASSWORD
};

// The password option that follows the blank at `at` in a command line, if there is one.
std::optional<LoginOption> login_option(std::string_view text, std::size_t at);

}  // namespace paceline
