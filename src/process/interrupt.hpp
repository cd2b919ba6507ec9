// Turns Ctrl-C into an exception at the places that wait, so that destructors end the children.
#pragma once

#include <string>

namespace paceline {

// Covers SIGINT, SIGTERM and SIGHUP. A process that is blocked or busy elsewhere exits with
// 130 a second later. One that has thrown gets four to put things in order.
void catch_interrupts();

// Those seconds do not count while one of these lives, up to ten in all.
class Unhurried {
 public:
  Unhurried();
  Unhurried(const Unhurried&) = delete;
  Unhurried& operator=(const Unhurried&) = delete;
  ~Unhurried();
};

void throw_if_interrupted();

void sleep_unless_interrupted(double seconds);

// Ends this process when stdin closes, for whoever wanted its results is then gone. A link that
// breaks may never close, so over one, half a minute without a byte counts too.
void end_with_input(bool is_over_link);

// After `end_with_input`: waits for the next line on stdin that is not empty.
std::string next_input_line();

}  // namespace paceline
