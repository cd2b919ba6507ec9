// The names that runs are saved under, and the references that find them again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace paceline {

inline constexpr const char* last_run = "last";

// Throws UserError for a name that could not be referred to again.
void check_run_name(const std::string& name);

// NAME~2 is two before the newest run of that name.
struct RunReference {
  std::string name;
  std::int64_t back = 0;

  // Empty if what follows `~` is not a number.
  static std::optional<RunReference> parse(const std::string& text);
  std::string text() const;
};

// The number that `text` spells in digits alone, if it does.
std::optional<std::int64_t> run_number(const std::string& text);

}  // namespace paceline
