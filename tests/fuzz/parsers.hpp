// Every parser that paceline has of its own, as a function of arbitrary bytes. Each may refuse them
// with a UserError, and must do nothing worse.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace paceline::test {

using Parsers = std::map<std::string, std::function<void(const std::string&)>>;

const Parsers& all_parsers();

}  // namespace paceline::test
