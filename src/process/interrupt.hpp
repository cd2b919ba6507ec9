// Turns Ctrl-C into an exception at the places that wait, so that destructors end the children.
#pragma once

#include <string>

namespace paceline {

// Handles SIGINT, SIGTERM and SIGHUP. If nothing throws Interrupted within a second, the process
// exits with 130. Once that is thrown, it has four seconds to clean up.
void catch_interrupts();

// Stops that countdown while it exists, for clean-up that may be slow. The limit is ten seconds.
class ExitDelay {
 public:
  ExitDelay();
  ExitDelay(const ExitDelay&) = delete;
  ExitDelay& operator=(const ExitDelay&) = delete;
  ~ExitDelay();
};

void throw_if_interrupted();

void sleep_unless_interrupted(double seconds);

// Ends this process when stdin closes, since nobody is then waiting for its results. A broken ssh
// or adb link may never close, so with `is_over_link`, 30 seconds without a byte count too.
void end_with_input(bool is_over_link);

// After `end_with_input`: waits for the next line on stdin that is not empty.
std::string next_input_line();

}  // namespace paceline
