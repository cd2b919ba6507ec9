// Making any text safe for a terminal, and measuring, wrapping and colouring it.
#pragma once

#include <string>
#include <string_view>

#include "model/text.hpp"

namespace paceline {

// What the terminal that text is laid out for can show.
struct Style {
  int width = 100;  // columns
  bool colour = false;
};

enum class Colour { none, bold, dim, red, green, yellow };

// Control characters, line breaks among them, and bytes that are not UTF-8 become escapes such as
// \n and \x1b. The functions below expect text that has been through this.
std::string printable(std::string_view text);
Strings printable_lines(std::string_view text);

// In terminal columns.
int display_width(std::string_view text);

std::string pad_right(std::string_view text, int width);
std::string pad_left(std::string_view text, int width);

// At least one line. Breaks at a blank or a slash where it can, and loses only blanks.
Strings wrap(std::string_view text, int width);

// Wrapped lines, each with its line break. The first starts with `lead`; the rest line up after it.
std::string paragraph(std::string_view lead, std::string_view text, Style style,
                      Colour colour = Colour::none);

// A message after `indent`. One line is wrapped. Several, as from a compiler, are kept as they are.
// Takes any text.
std::string message_lines(std::string_view indent, std::string_view message, Style style);

// Keeps the start and the end, with "…" between them.
std::string shorten(std::string_view text, int width);

std::string paint(std::string_view text, Colour colour, Style style);

// Adds the line, less its trailing blanks, and a line break.
void append_line(std::string& text, std::string_view line);

// Joins the parts that are not empty.
std::string join_present(Strings parts, std::string_view separator);

}  // namespace paceline
