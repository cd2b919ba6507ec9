// The two ways in which a command ends early. A failing case is a value, not one of these.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace paceline {

// Bad usage or input. The message names the thing, the cause and the way out; `main` prints it
// and exits with 2.
class UserError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit UserError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// Ctrl-C, or a request to terminate.
class Interrupted : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

}  // namespace paceline
