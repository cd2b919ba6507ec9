// Fills placeholders, such as {source} and parameters, into a manifest's text.
#include <filesystem>
#include <sstream>

#include "model/error.hpp"
#include "suite/manifest.hpp"

namespace paceline {
namespace {

bool is_flags_placeholder(const std::string& text) {
  return text == "{cxxflags}" || text == "{cflags}";
}

// Literal text, and then a placeholder's name or, at the end, nothing.
struct TextPiece {
  std::string literal;
  std::string name;
};

[[noreturn]] void refuse_placeholder(const std::string& typed, const Settings& values) {
  Strings known;
  for (const auto& [name, value] : values) known.push_back("{" + name + "}");
  throw UserError("unknown placeholder {}; there are {}, and {{{{ and }}}} are literal braces",
                  typed.substr(0, 40), join(known));
}

std::vector<TextPiece> cut_at_placeholders(const std::string& text, const Settings& values) {
  std::vector<TextPiece> pieces(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool doubled = (text[i] == '{' || text[i] == '}') && text[i + 1] == text[i];
    if (doubled || text[i] != '{') {
      pieces.back().literal += text[i];
      if (doubled) ++i;
      continue;
    }
    const std::size_t end = text.find('}', i);
    if (end == std::string::npos) refuse_placeholder(text.substr(i), values);
    const std::string name = text.substr(i + 1, end - i - 1);
    if (!values.contains(name)) refuse_placeholder("{" + name + "}", values);
    pieces.back().name = name;
    pieces.emplace_back();
    i = end;
  }
  return pieces;
}

// Follows a shell line far enough to know which quote is open.
class OpenQuotes {
 public:
  void read(const std::string& text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      const char letter = text[i];
      const char open = open_.back();
      if (open_.size() > 1 && letter == (open == '(' ? ')' : open)) {
        open_.pop_back();
      } else if (open == '\'') {
        continue;
      } else if (letter == '\\') {
        ++i;
      } else if (letter == '$' && text[i + 1] == '(') {
        open_ += text[++i];
      } else if (open != '"' && (letter == '\'' || letter == '"' || letter == '(')) {
        open_ += letter;
      }
    }
  }

  std::string quote() const {
    return open_.back() == '\'' || open_.back() == '"' ? open_.substr(open_.size() - 1) : "";
  }

 private:
  std::string open_ = std::string(1, '\0');
};

Strings blank_separated(const std::string& text) {
  Strings words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string fill_shell_line(const std::string& text, const Settings& values) {
  std::string line;
  OpenQuotes quotes;
  for (const auto& [literal, name] : cut_at_placeholders(text, values)) {
    line += literal;
    quotes.read(literal);
    if (name.empty()) continue;
    const std::string& value = values.at(name);
    const std::string quote = quotes.quote();
    const std::string word = shell_line({value});
    if (is_flags_placeholder("{" + name + "}") && quote.empty() && literal.ends_with(' ')) {
      line += shell_line(blank_separated(value));
    } else {
      line += word == value ? value : fmt::format("{0}{1}{0}", quote, word);
    }
  }
  return line;
}

bool is_shell_call(const Strings& words) {
  if (words.size() < 3 || !words[1].starts_with('-') || !words[1].ends_with('c')) return false;
  const std::string program = std::filesystem::path(words[0]).filename();
  return program == "sh" || program == "bash";
}

}  // namespace

std::string fill_placeholders(const std::string& text, const Settings& values) {
  std::string filled;
  for (const auto& [literal, name] : cut_at_placeholders(text, values)) {
    filled += literal;
    if (!name.empty()) filled += values.at(name);
  }
  return filled;
}

Strings fill_command(const Strings& words, const Settings& values) {
  Strings filled;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i == 2 && is_shell_call(words)) {
      filled.push_back(fill_shell_line(words[i], values));
    } else if (i > 0 && is_flags_placeholder(words[i])) {
      const Strings flags = blank_separated(fill_placeholders(words[i], values));
      filled.insert(filled.end(), flags.begin(), flags.end());
    } else {
      filled.push_back(fill_placeholders(words[i], values));
    }
  }
  return filled;
}

bool mentions_placeholder(const Command& text, const std::string& name) {
  const std::string line = text.line();
  const std::string wanted = "{" + name + "}";
  for (std::size_t at = line.find('{'); at != std::string::npos; at = line.find('{', at + 1)) {
    if (line.compare(at, wanted.size(), wanted) == 0) return true;
    if (line[at + 1] == '{') ++at;  // a literal brace
  }
  return false;
}

}  // namespace paceline
