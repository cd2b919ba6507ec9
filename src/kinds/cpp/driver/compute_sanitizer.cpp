#include "kinds/cpp/driver/compute_sanitizer.hpp"

#include "drivers/program_call.hpp"
#include "formats/json_fields.hpp"
#include "formats/sanitizer_reports.hpp"
#include "kinds/cpp/driver/messages.hpp"

namespace paceline {
namespace {

Strings compute_sanitizer_options(const std::string& tool) {
  Strings options{"--tool", tool, "--error-exitcode", "1", "--print-limit", "10"};
  // The padding keeps an overrun out of the next allocation. An error code that the program
  // handles is no fault.
  if (tool == "memcheck")
    options.insert(options.end(), {"--padding", "256", "--report-api-errors", "no"});
  return options;
}

struct SanitizedCall {
  Exit exit;
  std::string output;                   // the tool's and the program's, less the replies
  std::map<std::string, Json> replies;  // the last of each kind

  Json reply(const std::string& kind) const {
    return replies.contains(kind) ? replies.at(kind) : Json::object();
  }
};

SanitizedCall call_sanitized(const Command& command, double timeout) try {
  Child child(command, Link::all_output, new_supervisor());
  SanitizedCall call;
  OutputLog log;
  for (Clock::time_point deadline = after_seconds(timeout); Clock::now() < deadline;) {
    const std::optional<std::string> line = child.read_line(deadline);
    if (!line) break;
    // The benchmark's own output may lack its last line break.
    const std::size_t start = std::min(line->find("{\""), line->size());
    const Json reply = parse_reply(line->substr(start));
    if (reply.is_null()) {
      log.append(*line + "\n");
      continue;
    }
    log.append(line->substr(0, start));
    const std::string kind = reply.value("event", "");
    deadline = after_seconds(kind == "reference" ? reference_timeout_seconds : timeout);
    call.replies[kind] = reply;
  }
  call.exit = child.wait(Clock::now());
  call.output = log.text();
  return call;
} catch (const StartError& error) {
  throw CaseEnded(Status::failed, error.what());
}

class ComputeSanitizerSession : public Session {
 public:
  ComputeSanitizerSession(Program program, double timeout)
      : program_(std::move(program)), timeout_(timeout) {}

  // A wrong answer waits until every tool has had its turn, since one may find the cause.
  void open(const Task& task, const OpenOptions& options) override {
    Json wrong_answer;
    std::string wrong_command;
    for (const std::string tool : {"memcheck", "initcheck", "racecheck"}) {
      const Json ended = call_under(tool, task, options);
      if (ended.value("status", "") != "wrong") {
        require_ok(ended);
      } else if (wrong_answer.is_null()) {
        wrong_answer = ended;
        wrong_command = facts_.result.command;
      }
    }
    if (wrong_answer.is_null()) return;
    facts_.result.command = wrong_command;
    require_ok(wrong_answer);
  }

  Slice sample(double /*seconds*/) override { return {{{.samples = {first_call_seconds_}}}}; }

  std::string take_output() override { return std::exchange(output_, {}); }

 private:
  // Returns the harness's `ended`. Throws if the tool found a fault, or could not look for one.
  Json call_under(const std::string& tool, const Task& task, const OpenOptions& options) {
    Command command = program_.command;
    command.argv = {program_.compute_sanitizer};
    command = command.with(compute_sanitizer_options(tool))
                  .with(program_.command.argv)
                  .with(case_request(program_, task, options));
    facts_ = {.result = {.command = command.with({"once=1"}).line()}};
    const SanitizedCall call =
        call_sanitized(command.with(method_request(program_, task, options)), timeout_);
    output_ += call.output;
    optional_field(call.reply("device"), "device", facts_.result.device);

    const ComputeSanitizerReport report = read_compute_sanitizer(tool, call.output);
    if (!report.finding.empty()) throw CaseEnded(Status::wrong, report.finding);
    if (call.exit.timed_out || !call.replies.contains("ended")) {
      throw bad_end("the benchmark under compute-sanitizer " + tool, call.exit,
                    report.complaint.empty() ? call.output : report.complaint,
                    at_crashed_line(call.reply("crash"), program_.executable()));
    }
    Json ended = call.reply("ended");
    if (ended.value("status", "") != "ok") return ended;
    if (!report.is_clean) {
      throw CaseEnded(Status::failed, fmt::format("compute-sanitizer {} did not pass it: {}", tool,
                                                  report.complaint.empty() ? "it gave no summary"
                                                                           : report.complaint));
    }
    read_ready(call.reply("ready"), options, facts_);
    optional_field(call.reply("ready"), "first_call", first_call_seconds_);
    read_ended(ended, facts_);
    return ended;
  }

  Program program_;
  double timeout_;
  std::string output_;
  double first_call_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Session> start_compute_sanitizer_session(const Program& program, double timeout) {
  return std::make_unique<ComputeSanitizerSession>(program, timeout);
}

}  // namespace paceline
