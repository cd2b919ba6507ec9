// A program to start, with its arguments and surroundings.
#pragma once

#include <string>

#include "model/run.hpp"
#include "model/text.hpp"

namespace paceline {

struct Command {
  Strings argv;
  Settings environment;   // on top of the starting process's own
  std::string directory;  // empty: the current one

  Command with(const Strings& more_arguments) const;

  // A line to paste into a shell.
  std::string line() const;

  bool operator==(const Command&) const = default;
};

}  // namespace paceline
