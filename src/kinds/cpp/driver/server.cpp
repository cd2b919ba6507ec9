#include "kinds/cpp/driver/server.hpp"

#include "drivers/program_call.hpp"
#include "kinds/cpp/driver/messages.hpp"

namespace paceline {

NativeServer::NativeServer(const Program& program, double timeout) try
    : child_(program.command.with({"serve"}), Link::side, new_supervisor()),
      executable_(fs::path(program.command.directory) / program.executable()),
      timeout_(timeout) {
} catch (const StartError& error) {
  throw CaseEnded(Status::failed, error.what());
}

void NativeServer::send(const Strings& words) {
  using namespace std::string_view_literals;
  opened_ = words.front() == "open" ? std::optional(Clock::now()) : std::nullopt;
  child_.send(join(words, "\0"sv).append("\0\0"sv));
}

// A right kernel may loop for ever on an edited list. The case has made calls by then, so it is
// known how long they can take.
double NativeServer::patience_seconds() const {
  if (in_reference_) return reference_timeout_seconds;
  if (!inputs_.edit_formulas || !opened_) return timeout_;
  return std::min(timeout_, 3 + 5 * seconds_since(*opened_));
}

Json NativeServer::receive() {
  for (;;) {
    const auto line = child_.read_line(after_seconds(patience_seconds()));
    if (!line) throw sudden_end();
    Json reply = parse_reply(*line);
    if (reply.is_null())
      throw CaseEnded(Status::failed, "the benchmark wrote to descriptor 3, which paceline uses");
    if (take_event(reply)) continue;
    in_reference_ = false;
    if (reply["event"] == "ended") {
      const std::string status = reply.value("status", "");
      broke_on_ = status == "failed" || status == "wrong" ? inputs_ : OtherInputs();
      if (status == "failed" && !inputs_.name.empty()) {
        reply["message"] = reply.value("message", "") + ", on " + inputs_.name +
                           (inputs_.advice.empty() ? "" : "; " + inputs_.advice);
      }
      inputs_ = {};
    }
    return reply;
  }
}

// False for a reply.
bool NativeServer::take_event(const Json& event) {
  const Json& kind = event["event"];
  if (kind == "reference" || kind == "reference_done") {
    in_reference_ = kind == "reference";
  } else if (kind == "trying") {
    const std::string name = event.value("inputs", "");
    inputs_ = {};
    if (!name.empty()) {
      inputs_ = {name, event.value("advice", ""), event.value("tentative", false),
                 event.value("edits_formulas", false)};
    }
  } else if (kind == "crash") {
    crash_ = event;
  } else {
    return kind == "working";
  }
  return true;
}

CaseEnded NativeServer::sudden_end() {
  broke_on_ = inputs_;
  const Exit exit = child_.wait(Clock::now());
  const std::string where =
      at_crashed_line(crash_, executable_) + (inputs_.name.empty() ? "" : ", on " + inputs_.name);
  const std::string advice = inputs_.advice.empty() ? "" : "; " + inputs_.advice;
  const std::string fault = crash_.value("fault", "");
  if (!fault.empty() && !in_reference_) return {Status::wrong, fault + where + advice};
  const CaseEnded ended =
      bad_end(in_reference_ ? "the reference" : "the benchmark", exit, child_.log().text(), where);
  return {ended.status, ended.what() + advice};
}

}  // namespace paceline
