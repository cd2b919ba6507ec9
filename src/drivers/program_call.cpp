#include "drivers/program_call.hpp"

#include <fmt/format.h>

namespace paceline {
namespace {

// It outlasts a session, since each round of a case has new ones.
struct Prepared {
  Command purpose;
  std::shared_ptr<Parent> supervisor;
};
thread_local Prepared prepared;

Exit follow_call(Child& child, const ProgramCall& call, std::string& output) {
  const Clock::time_point deadline = after_seconds(call.timeout);
  while (call.on_line && Clock::now() < deadline) {
    const std::optional<std::string> line = child.read_line(deadline);
    if (!line) break;
    call.on_line(*line);
  }
  const Exit exit = child.wait(deadline);
  output = child.log().text();
  if (!exit.ok())
    throw bad_end(call.what, exit, call.causes_in != nullptr ? call.causes_in(output) : output);
  return exit;
}

}  // namespace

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

Exit call_program(const Command& command, const ProgramCall& call, std::string& output) try {
  Child child(command, call.link, new_supervisor());
  return follow_call(child, call, output);
} catch (const StartError& error) {
  throw CaseEnded(Status::failed, error.what());
}

void call_prepare(const Program& program, double timeout, std::string& output) try {
  if (program.prepare.empty()) {
    end_prepared();
    return;
  }
  Command command = program.command;
  command.argv = {"sh", "-c", program.prepare};
  Command purpose = command;
  // paceline's own variables change from round to round.
  std::erase_if(purpose.environment,
                [](const auto& variable) { return variable.first.starts_with("PACELINE_"); });
  if (prepared.purpose != purpose) end_prepared();

  // If the call fails, all of it ends here.
  const auto supervisor = prepared.supervisor ? std::move(prepared.supervisor) : new_supervisor();
  Child child(command, Link::none, supervisor, Child::spare_group);
  follow_call(child, {.what = "--prepare", .timeout = timeout}, output);
  prepared = {std::move(purpose), supervisor};
} catch (const StartError& error) {
  throw CaseEnded(Status::failed, error.what());
}

void end_prepared() {
  prepared = {};
}

}  // namespace paceline
