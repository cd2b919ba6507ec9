// A program that stands still after each write to one file, until it is asked for the next.
#pragma once

#include <functional>

#include "process/child.hpp"

namespace paceline {

class SteppedChild {
 public:
  // `command_for` gets the file's name. Throws StartError.
  explicit SteppedChild(const std::function<Command(const std::string& file)>& command_for);

  // Lets the program run to its next write. Nothing, if it ends or the deadline passes first.
  std::optional<std::string> step(Clock::time_point deadline);

  // Lets it run to its end.
  Exit finish(Clock::time_point deadline);

  Child& child() { return *child_; }

 private:
  std::string drain();
  std::string await_first_text(Clock::time_point deadline);

  Descriptor reading_;
  Descriptor writing_;  // keeps the pipe from reading as closed before the program opens it
  std::optional<Child> child_;
  bool has_stepped_ = false;
};

}  // namespace paceline
