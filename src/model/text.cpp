#include "model/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "model/error.hpp"
#include "model/secrets.hpp"

namespace paceline {
namespace {

// The fewest edits that turn `name` into some part of `text`.
std::size_t edits_to_part(std::string_view name, std::string_view text) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::size_t fewest = row.back();
  for (const char letter : text) {
    std::size_t diagonal = 0;
    for (std::size_t i = 1; i <= name.size(); ++i) {
      const std::size_t replaced = diagonal + (name[i - 1] == letter ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
    fewest = std::min(fewest, row.back());
  }
  return fewest;
}

std::string shell_word(const std::string& word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  return fmt::format("'{}'", join(split(word, '\''), R"('\'')"));
}

}  // namespace

Strings split(std::string_view text, char separator) {
  Strings parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string replace_all(std::string_view text, std::string_view part,
                        std::string_view replacement) {
  std::string replaced;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part)) {
    replaced.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + part.size());
  }
  return replaced.append(text);
}

bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lowered;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Strings nearest_names(std::string_view name, const Strings& known) {
  const std::string wanted = lower_case(name.substr(0, 200));
  std::vector<std::tuple<std::size_t, std::size_t, std::string>> ranked;
  ranked.reserve(known.size());
  for (const std::string& each : known) {
    ranked.emplace_back(edits_to_part(wanted, lower_case(each)), each.size(), each);
  }
  std::ranges::sort(ranked);
  Strings nearest;
  for (const auto& [edits, length, each] : ranked) {
    if (nearest.size() == 3) break;
    if (nearest.empty() || nearest.back() != each) nearest.push_back(each);
  }
  return nearest;
}

std::string shell_line(const Strings& words) {
  Strings quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_word);
  return join(quoted, " ");
}

Strings shell_words(std::string_view line) {
  Strings words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes =
        letter == '\\' && i + 1 < line.size() &&
        (quote == 0 || (quote == '"' && std::strchr("\"\\$`", line[i + 1]) != nullptr));
    if (escapes) {
      words.back() += line[++i];
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else if (letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw UserError("a quote is not closed in: {}", line);
  return words;
}

std::string file_name_for(const std::string& name) {
  constexpr std::size_t longest = 48;
  std::string readable = masked_name(name);
  if (readable.size() > longest) readable.erase(0, readable.size() - longest);
  for (char& letter : readable) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return readable + "-" + digest(name);
}

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>{}(text));
}

}  // namespace paceline
