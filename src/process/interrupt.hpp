// Turns Ctrl-C into an exception at the places that wait, so that destructors end the children.
#pragma once

namespace paceline {

// Covers SIGINT, SIGTERM and SIGHUP.
void catch_interrupts();

void throw_if_interrupted();

void sleep_unless_interrupted(double seconds);

// Ends this process when stdin closes, for whoever wanted its results is then gone. A link that
// breaks may never close, so over one, half a minute without a byte counts too.
void end_with_input(bool is_over_link);

}  // namespace paceline
