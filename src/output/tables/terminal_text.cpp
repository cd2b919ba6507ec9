#include "output/tables/terminal_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cwchar>

namespace paceline {
namespace {

struct Glyph {
  std::size_t bytes = 1;
  int width = -1;  // negative if a terminal must not get it
};

// These would make a terminal show the rest of the line in another order.
bool changes_direction(wchar_t code) {
  return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

// Text is UTF-8 whatever the user's locale is.
Glyph first_glyph(std::string_view text) {
  if (text.front() >= ' ' && text.front() <= '~') return {1, 1};
  static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const previous = uselocale(utf8);
  wchar_t code = 0;
  std::mbstate_t state{};
  const std::size_t bytes = std::mbrtowc(&code, text.data(), text.size(), &state);
  const int width = changes_direction(code) ? -1 : wcwidth(code);
  uselocale(previous);
  return bytes == 0 || bytes > text.size() ? Glyph{} : Glyph{bytes, width};
}

// How many bytes at the start of `text` fit in `width` columns.
std::size_t bytes_that_fit(std::string_view text, int width) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const Glyph glyph = first_glyph(text.substr(bytes));
    width -= std::max(glyph.width, 0);
    if (width < 0) break;
    bytes += glyph.bytes;
  }
  return bytes;
}

std::size_t first_line_bytes(std::string_view text, int width) {
  const std::size_t fit = bytes_that_fit(text, width);
  if (fit == text.size()) return fit;
  for (const char* breaks : {" ", "/@"}) {
    const auto at = text.find_last_of(breaks, fit);
    if (at != std::string_view::npos && at > 0) return at;
  }
  return std::max(fit, first_glyph(text).bytes);
}

std::string blanks_to(int width, std::string_view text) {
  std::string blanks(std::max(0, width - display_width(text)), ' ');
  return blanks;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    const std::string_view bytes = text.substr(0, glyph.bytes);
    text.remove_prefix(glyph.bytes);
    if (glyph.width >= 0) {
      shown += bytes;
    } else if (bytes == "\n") {
      shown += "\\n";
    } else {
      for (const unsigned char byte : bytes) shown += fmt::format("\\x{:02x}", byte);
    }
  }
  return shown;
}

Strings printable_lines(std::string_view text) {
  Strings lines = split(text.substr(0, text.find_last_not_of("\r\n") + 1), '\n');
  for (std::string& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
    std::ranges::replace(line, '\t', ' ');
    line = printable(line);
  }
  return lines;
}

int display_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    width += std::max(glyph.width, 0);
    text.remove_prefix(glyph.bytes);
  }
  return width;
}

std::string pad_right(std::string_view text, int width) {
  return std::string(text) + blanks_to(width, text);
}

std::string pad_left(std::string_view text, int width) {
  return blanks_to(width, text).append(text);
}

Strings wrap(std::string_view text, int width) {
  Strings lines;
  do {
    const std::size_t bytes = first_line_bytes(text, width);
    lines.emplace_back(text.substr(0, bytes));
    text.remove_prefix(std::min(text.find_first_not_of(' ', bytes), text.size()));
  } while (!text.empty());
  return lines;
}

std::string paragraph(std::string_view lead, std::string_view text, Style style, Colour colour) {
  const int indent = display_width(lead);
  std::string lines;
  for (const std::string& line : wrap(text, style.width - indent)) {
    append_line(lines, pad_right(lines.empty() ? lead : "", indent) + paint(line, colour, style));
  }
  return lines;
}

std::string message_lines(std::string_view indent, std::string_view message, Style style) {
  if (message.empty()) return "";
  const Strings lines = printable_lines(message);
  if (lines.size() == 1) return paragraph(indent, lines.front(), style);
  std::string text;
  for (const std::string& line : lines) append_line(text, std::string(indent) + line);
  return text;
}

std::string shorten(std::string_view text, int width) {
  const int full = display_width(text);
  if (full <= width) return std::string(text);
  if (width < 1) return "";
  const std::string head(text.substr(0, bytes_that_fit(text, (width - 1) / 3)));
  const int room = width - 1 - display_width(head);
  std::string_view tail = text.substr(bytes_that_fit(text, full - room));
  if (display_width(tail) > room) tail.remove_prefix(first_glyph(tail).bytes);
  return head + "…" + std::string(tail);
}

std::string paint(std::string_view text, Colour colour, Style style) {
  constexpr std::array codes{0, 1, 2, 31, 32, 33};
  if (!style.colour || colour == Colour::none || trim(text).empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(colour)), text);
}

void append_line(std::string& text, std::string_view line) {
  text += line.substr(0, line.find_last_not_of(' ') + 1);
  text += '\n';
}

std::string join_present(Strings parts, std::string_view separator) {
  std::erase(parts, "");
  return join(parts, separator);
}

}  // namespace paceline
