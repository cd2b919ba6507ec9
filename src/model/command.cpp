#include "model/command.hpp"

#include <fmt/format.h>

namespace paceline {

Command Command::with(const Strings& more_arguments) const {
  Command longer = *this;
  longer.argv.insert(longer.argv.end(), more_arguments.begin(), more_arguments.end());
  return longer;
}

std::string Command::line() const {
  Strings words;
  if (!environment.empty()) words.emplace_back("env");
  for (const auto& [name, value] : environment) words.push_back(fmt::format("{}={}", name, value));
  words.insert(words.end(), argv.begin(), argv.end());
  const std::string move = directory.empty() ? "" : shell_line({"cd", directory}) + " && ";
  return move + shell_line(words);
}

}  // namespace paceline
