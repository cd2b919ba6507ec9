// What the searches for named secrets and for logins share.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "model/secret_syntax.hpp"

namespace paceline::secret_scan {

using Vocabulary = std::initializer_list<std::string_view>;

inline constexpr std::size_t longest_variable_name = 100;
inline constexpr std::size_t longest_login = 4096;
inline constexpr std::size_t nowhere = std::string_view::npos;

// The name of a command's case ends in this, which is no part of a value or a URL before it.
inline constexpr std::string_view command_column = "@command";

inline bool is_capital(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

inline bool is_small_letter(char letter) {
  return letter >= 'a' && letter <= 'z';
}

inline bool is_numeral(char letter) {
  return letter >= '0' && letter <= '9';
}

inline bool is_among(std::string_view word, Vocabulary words) {
  return std::ranges::find(words, word) != words.end();
}

inline bool ends_in_any(std::string_view word, Vocabulary endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return word.ends_with(end); });
}

// The shell or the manifest puts the secret in later.
inline bool is_reference(std::string_view value) {
  if (value.starts_with('{')) return value.find('}') != nowhere && value.find('"') == nowhere;
  return value.size() > 1 && value[0] == '$' &&
         (is_capital(value[1]) || value[1] == '{' || value[1] == '(');
}

inline std::string_view name_before(std::string_view text, std::size_t end) {
  std::size_t start = end;
  while (start > 0 && end - start < longest_variable_name &&
         (is_word_letter(text[start - 1]) || text[start - 1] == '-')) {
    --start;
  }
  return text.substr(start, end - start);
}

}  // namespace paceline::secret_scan
