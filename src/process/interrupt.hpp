// Turns Ctrl-C into an exception at the places that wait, so that destructors end the children.
#pragma once

namespace paceline {

// Covers SIGINT, SIGTERM and SIGHUP.
void catch_interrupts();

void throw_if_interrupted();

}  // namespace paceline
