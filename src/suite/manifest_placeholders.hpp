// Fills placeholders, such as {source} and parameters, into a manifest's text.
#pragma once

#include <string>

#include "model/command.hpp"

namespace paceline {

// One pass: a value is never searched for placeholders. {{ and }} are literal braces. A name that
// is not in `values` is a UserError.
std::string fill_placeholders(const std::string& text, const Settings& values);

// Fills each word. In the line of `sh -c`, values are quoted so that each stays one word. Only a
// {cxxflags} or {cflags} that stands alone becomes as many words as it has flags.
Strings fill_command(const Strings& words, const Settings& values);

// Whether a word, a variable or the directory has {name}.
bool mentions_placeholder(const Command& text, const std::string& name);

}  // namespace paceline
