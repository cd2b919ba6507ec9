// A regular expression in RE2's syntax. Its search takes time in proportion to the text, and no
// stack, whatever the expression and the text are. Both are taken as bytes.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace paceline {

class Pattern {
 public:
  // The whole match, and then each group. One that took no part has a null `data()`.
  using Groups = std::vector<std::string_view>;

  // Throws UserError with the cause and the way out, for the caller to say whose pattern it is.
  explicit Pattern(std::string_view expression);

  std::size_t group_count() const;

  bool is_found_in(std::string_view text) const;
  std::optional<Groups> first_in(std::string_view text) const;

  // These two hold only if it matches all of the text.
  bool matches(std::string_view text) const;
  std::optional<Groups> groups_of(std::string_view text) const;

 private:
  std::shared_ptr<const re2::RE2> engine_;
};

// The longer number that `group`, the pattern's first in `line`, lies in; empty if there is none.
// A separator that the pattern asks for, such as the comma in `,([0-9.]+)`, ends a number.
std::string_view number_around(std::string_view group, std::string_view line,
                               const Pattern& pattern);

}  // namespace paceline
