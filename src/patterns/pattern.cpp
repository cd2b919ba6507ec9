#include "patterns/pattern.hpp"

#include <re2/re2.h>

#include "model/error.hpp"

namespace paceline {
namespace {

// Where it is Abseil's own class, it does not convert from the standard one.
re2::StringPiece piece_of(std::string_view text) {
  return {text.data(), text.size()};
}

RE2::Options options_for_bytes() {
  RE2::Options options(RE2::Quiet);
  options.set_encoding(RE2::Options::EncodingLatin1);  // programs print more than valid UTF-8
  return options;
}

// For what other engines take, and RE2 does not.
std::string_view advice_on(const RE2& refused) {
  const std::string& part = refused.error_arg();
  if (part.starts_with("(?=") || part.starts_with("(?!") || part.starts_with("(?<")) {
    return "; there is no look-ahead or look-behind, so match that text outside the group, or "
           "leave cases out with --exclude";
  }
  if (refused.error_code() != RE2::ErrorBadEscape || part.size() < 2) return "";
  if (part[1] >= '1' && part[1] <= '9') {
    return "; there are no back-references, so write the group's expression again";
  }
  return part[1] == 'u' ? "; write the character itself" : "";
}

std::optional<Pattern::Groups> groups_in(const RE2& engine, std::string_view text,
                                         RE2::Anchor anchor) {
  std::vector<re2::StringPiece> pieces(engine.NumberOfCapturingGroups() + 1);
  if (!engine.Match(piece_of(text), 0, text.size(), anchor, pieces.data(),
                    static_cast<int>(pieces.size()))) {
    return std::nullopt;
  }
  Pattern::Groups groups;
  for (const re2::StringPiece& piece : pieces) groups.emplace_back(piece.data(), piece.size());
  return groups;
}

}  // namespace

Pattern::Pattern(std::string_view expression)
    : engine_(std::make_shared<const RE2>(piece_of(expression), options_for_bytes())) {
  if (!engine_->ok()) throw UserError("{:.200}{}", engine_->error(), advice_on(*engine_));
}

std::size_t Pattern::group_count() const {
  return engine_->NumberOfCapturingGroups();
}

bool Pattern::is_found_in(std::string_view text) const {
  return RE2::PartialMatch(piece_of(text), *engine_);
}

std::optional<Pattern::Groups> Pattern::first_in(std::string_view text) const {
  return groups_in(*engine_, text, RE2::UNANCHORED);
}

bool Pattern::matches(std::string_view text) const {
  return RE2::FullMatch(piece_of(text), *engine_);
}

std::optional<Pattern::Groups> Pattern::groups_of(std::string_view text) const {
  return groups_in(*engine_, text, RE2::ANCHOR_BOTH);
}

}  // namespace paceline
