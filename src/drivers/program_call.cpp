#include "drivers/program_call.hpp"

#include <fmt/format.h>

namespace paceline {

CaseEnded bad_end(const std::string& what, const Exit& exit, const std::string& output,
                  const std::string& where) {
  if (exit.timed_out) {
    return {
        Status::timeout,
        fmt::format("{} ran past the time limit and was ended{}; --timeout sets it", what, where)};
  }
  const std::string last = last_line(output);
  return {Status::failed,
          fmt::format("{} {}{}{}{}", what, exit.describe(), where, last.empty() ? "" : ": ", last)};
}

Exit call_program(const Command& command, const ProgramCall& call, std::string& output) {
  try {
    Child child(command, call.link);
    const Clock::time_point deadline = after_seconds(call.timeout);
    while (call.on_line && Clock::now() < deadline) {
      const std::optional<std::string> line = child.read_line(deadline);
      if (!line) break;
      call.on_line(*line);
    }
    const Exit exit = child.wait(deadline);
    output = child.log().text();
    if (!exit.ok()) throw bad_end(call.what, exit, output);
    return exit;
  } catch (const StartError& error) {
    throw CaseEnded(Status::failed, error.what());
  }
}

void call_prepare(const Program& program, double timeout, std::string& output) {
  Command command = program.command;
  command.argv = {"sh", "-c", program.prepare};
  call_program(command, {.what = "--prepare", .timeout = timeout}, output);
}

}  // namespace paceline
