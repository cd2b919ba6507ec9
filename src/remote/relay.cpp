// Runs a program that writes events on another machine, and rewrites their paths for this one.
#include <fmt/format.h>

#include <utility>

#include "drivers/line_search.hpp"
#include "process/output_log.hpp"
#include "protocol/codec.hpp"
#include "remote/remote_machine.hpp"

namespace paceline {
namespace {

class Translator {
 public:
  Translator(const RemoteMachine& remote, std::string directory, fs::path log_folder)
      : remote_(&remote), directory_(std::move(directory)), log_folder_(std::move(log_folder)) {}

  Event operator()(Event event) {
    on_event(
        event,
        [&](event::Prepared& prepared) {
          for (Result& failure : prepared.failures) translate(failure);
          for (CaseVerdict& verdict : prepared.comparison.cases) translate(verdict);
        },
        [&](event::Bisected& bisected) {
          for (CaseVerdict& verdict : bisected.comparison.cases) translate(verdict);
        },
        [&](event::Measured& measured) { translate(measured.result); },
        [&](event::Judged& judged) { translate(judged.verdict); },
        [](const event::Failed& failed) { rethrow(failed); });
    return event;
  }

  // Only after measuring, which a call would disturb.
  void fetch_logs() const {
    if (logs_.empty()) return;
    const std::string mark = "paceline-log " + digest(logs_.front());
    const ShellReply reply = remote_->shell->run(
        {fmt::format("list=$(cat); printf '%s\\n' \"$list\" | while IFS= read -r log; do "
                     "cat \"$log\"; echo; echo {}; done",
                     mark),
         join(logs_, "\n")});
    auto log = logs_.begin();
    Strings lines;
    for (const std::string& line : reply.lines) {
      if (line != mark) {
        lines.push_back(line);
      } else if (log != logs_.end()) {
        write_log(local_name_of(*log++), join(std::exchange(lines, {}), "\n"));
      }
    }
  }

 private:
  fs::path local_name_of(const fs::path& log) const {
    return log_folder_ / (log.stem().string() + "-" + digest(remote_->shell->label()) + ".log");
  }

  std::string local_log(const std::string& log) {
    if (log.empty()) return "";
    logs_.push_back(log);
    return local_name_of(log);
  }

  std::string local_line(const std::string& line) const {
    if (line.empty() || line.starts_with("cd ")) return remote_->shell->pasteable(line);
    return remote_->shell->pasteable(shell_line({"cd", directory_}) + " && " + line);
  }

  void translate(Result& result) {
    result.command = local_line(result.command);
    result.log = local_log(result.log);
  }

  // The note of a failed case quotes its commands and its logs.
  void translate(CaseVerdict& verdict) {
    for (std::string* command : {&verdict.base_command, &verdict.next_command}) {
      if (command->empty()) continue;
      const std::string remote = std::exchange(*command, local_line(*command));
      verdict.note = replace_all(verdict.note, repeat_label + remote, repeat_label + *command);
    }
    for (std::string& log : verdict.logs) {
      if (log.empty()) continue;
      const std::string remote = std::exchange(log, local_log(log));
      verdict.note = replace_all(verdict.note, remote, log);
    }
  }

  const RemoteMachine* remote_;
  std::string directory_;
  fs::path log_folder_;
  Strings logs_;
};

// With its input on a link that stays open, and its folders made.
ShellCall call_of(const Command& program, const std::string& input, const RemoteMachine& remote) {
  const fs::path own = remote.own_folder();
  const std::string folders =
      shell_line({"mkdir", "-p", program.directory, own / "logs", own / "references"});
  return {.script = folders + " && " + program.line(),
          .input = input,
          .is_after_setup = true,
          .is_watched = true,
          .answer = answer_search};
}

void require_success(const ShellReply& reply, const RemoteMachine& remote) {
  if (reply.status == 0) return;
  throw std::runtime_error(fmt::format("paceline's own program on {} exited with {}: {}",
                                       remote.shell->label(), reply.status,
                                       last_line(reply.errors)));
}

}  // namespace

void relay_events(const Command& program, const std::string& input, const RemoteMachine& remote,
                  const fs::path& log_folder, const EventSink& events) {
  Translator translator(remote, program.directory, log_folder);
  ShellCall call = call_of(program, input, remote);
  call.on_line = [&](const std::string& line) { events(translator(event_from_line(line))); };
  call.on_wait = [&] { events(event::Idle{}); };
  const ShellReply reply = remote.shell->run(call);
  translator.fetch_logs();
  require_success(reply, remote);
}

std::string relay_answer(const Command& program, const std::string& input,
                         const RemoteMachine& remote) {
  const ShellReply reply = remote.shell->run(call_of(program, input, remote));
  require_success(reply, remote);
  return join(reply.lines, "\n");
}

}  // namespace paceline
