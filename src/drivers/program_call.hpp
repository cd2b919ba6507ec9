// Calls a benchmark program, and turns a bad end into the case's status.
#pragma once

#include <functional>

#include "drivers/session.hpp"
#include "process/child.hpp"

namespace paceline {

// `what` names the program in the message, such as "the command". `where` follows the way in which
// it ended, such as " at k.cpp:12".
CaseEnded bad_end(const std::string& what, const Exit& exit, const std::string& output,
                  const std::string& where = "");

struct ProgramCall {
  std::string what = "the program";
  Link link = Link::none;
  double timeout = default_timeout_seconds;
  std::function<void(const std::string&)> on_line;                // of the link
  std::string (*causes_in)(const std::string& output) = nullptr;  // drops what explains no failure
};

// Runs it to its end, and leaves what it printed in `output`. Throws CaseEnded unless it succeeds.
Exit call_program(const Command& command, const ProgramCall& call, std::string& output);

// Runs the program's --prepare line, if it has one, in its surroundings. What that leaves running,
// such as a server, lasts until another line, folder or environment takes its place.
void call_prepare(const Program& program, double timeout, std::string& output);

// Ends what --prepare has left running, for a program that has no such line.
void end_prepared();

}  // namespace paceline
