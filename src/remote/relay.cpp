#include "remote/relay.hpp"

#include <fmt/format.h>

#include <utility>

#include "drivers/line_search.hpp"
#include "process/output_log.hpp"
#include "protocol/codec.hpp"

namespace paceline {
namespace {

class Translator : public Forwarder {
 public:
  Translator(const RemoteMachine& remote, std::string directory, fs::path log_folder,
             Listener& next)
      : Forwarder(next),
        remote_(&remote),
        directory_(std::move(directory)),
        log_folder_(std::move(log_folder)) {}

  void on_agenda(const Agenda& remote) override {
    Agenda agenda = remote;
    for (Result& failure : agenda.failures) failure = translated(failure);
    for (CaseVerdict& verdict : agenda.comparison.cases) verdict = translated(verdict);
    Forwarder::on_agenda(agenda);
  }
  void on_result(std::size_t index, const Result& result) override {
    Forwarder::on_result(index, translated(result));
  }
  void on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) override {
    Forwarder::on_verdict(index, translated(verdict), final);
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

  Result translated(Result result) {
    result.command = local_line(result.command);
    result.log = local_log(result.log);
    return result;
  }

  // A failure's note holds its command, and ends in "see LOG".
  CaseVerdict translated(CaseVerdict verdict) {
    constexpr std::string_view see = "see ";
    for (std::string* command : {&verdict.base_command, &verdict.next_command}) {
      if (command->empty()) continue;
      const std::string remote = std::exchange(*command, local_line(*command));
      verdict.note = replace_all(verdict.note, repeat_label + remote, repeat_label + *command);
    }
    const std::size_t at = verdict.note.rfind(std::string(see) + remote_->own_folder().string());
    if (at != std::string::npos) {
      const std::size_t start = at + see.size();
      verdict.note = verdict.note.substr(0, start) + local_log(verdict.note.substr(start));
    }
    return verdict;
  }

  const RemoteMachine* remote_;
  std::string directory_;
  fs::path log_folder_;
  Strings logs_;
};

}  // namespace

void relay_events(const Command& program, const std::string& input, const RemoteMachine& remote,
                  const fs::path& log_folder, Listener& listener) {
  Translator translator(remote, program.directory, log_folder, listener);
  const fs::path own = remote.own_folder();
  const std::string folders =
      shell_line({"mkdir", "-p", program.directory, own / "logs", own / "references"});
  const ShellReply reply =
      remote.shell->run({.script = folders + " && " + program.line(),
                         .input = input,
                         .is_after_setup = true,
                         .is_watched = true,
                         .on_line = [&](const std::string& line) { read_event(line, translator); },
                         .on_wait = [&] { listener.on_wait(); },
                         .answer = answer_search});
  translator.fetch_logs();
  if (reply.status == 0) return;
  throw std::runtime_error(fmt::format("paceline's own program on {} exited with {}: {}",
                                       remote.shell->label(), reply.status,
                                       last_line(reply.errors)));
}

}  // namespace paceline
