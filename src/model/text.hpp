// Small operations on text that messages, names and commands share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace paceline {

using Strings = std::vector<std::string>;

Strings split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator = ", ");
std::string_view trim(std::string_view text);
bool has_text(std::string_view text, std::string_view part);
std::string lower_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view part, std::string_view replacement);

// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

// Up to three of `known`, those most like `name` first.
Strings nearest_names(std::string_view name, const Strings& known);

// A line that a POSIX shell turns back into exactly these words.
std::string shell_line(const Strings& words);

// The reverse, for blanks, quotes and backslashes; nothing is expanded.
Strings shell_words(std::string_view line);

// A file name that resembles `name`, and is safe and distinct whatever `name` holds.
std::string file_name_for(const std::string& name);

// Sixteen hexadecimal digits that stand for the text in cache keys and file names.
std::string digest(std::string_view text);

}  // namespace paceline
