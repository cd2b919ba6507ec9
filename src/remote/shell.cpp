#include "remote/shell.hpp"

#include <fstream>

#include "model/error.hpp"
#include "process/child.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

// These frame a script's output. A login may print before the first. If the second is missing, the
// link is at fault, whatever status ssh or adb exits with.
constexpr std::string_view begin_mark = "paceline-begins";
constexpr std::string_view end_mark = "paceline-ends ";
constexpr double seconds_between_heartbeats = 5;

void send_file(const fs::path& file, Child& link) {
  std::ifstream stream(file, std::ios::binary);
  std::string block(std::size_t{256} << 10, '\0');
  while (link.goes_on(no_deadline) && stream.read(block.data(), std::ssize(block)).gcount() > 0) {
    link.send(std::string_view(block).substr(0, stream.gcount()));
  }
}

class ReplyReader {
 public:
  explicit ReplyReader(const ShellCall& call) : call_(&call) {}

  void read(const std::string& line) {
    if (line.starts_with(end_mark)) {
      has_ended = true;
      reply.status = std::stoi(line.substr(end_mark.size()));
    } else if (!has_begun || has_ended) {
      has_begun = has_begun || line == begin_mark;
    } else if (!call_->on_line) {
      reply.lines.push_back(line);
    } else if (!line.empty()) {
      call_->on_line(line);
    }
  }

  ShellReply reply;
  bool has_begun = false;
  bool has_ended = false;

 private:
  const ShellCall* call_;
};

}  // namespace

// A login shell, since that is where `module` is defined.
std::string Shell::after_setup(const std::string& script) const {
  if (transport_.setup.empty()) return script;
  const std::string both =
      fmt::format("eval {} </dev/null >&2 || exit\n{}", shell_line({transport_.setup}), script);
  return "\"$(command -v bash || echo sh)\" -lc " + shell_line({both});
}

ShellReply Shell::run(const ShellCall& call) const {
  const std::string body = fmt::format("echo; echo {}\n{}", begin_mark, call.script);
  const std::string script = fmt::format("(\n{}\n)\nstatus=$?; echo; echo {}$status\n",
                                         call.is_after_setup ? after_setup(body) : body, end_mark);
  // The script goes through the input, so that the user's own shell there never parses it.
  const std::string starter =
      fmt::format("exec sh -c 'eval \"$(dd bs=1 count={} 2>/dev/null)\"'", script.size());
  Child link(transport_.command.with({starter}), Link::standard);
  link.send(script + call.input);
  if (!call.input_file.empty()) send_file(call.input_file, link);
  if (!call.is_watched) link.end_input();

  ReplyReader reader(call);
  for (Clock::time_point heartbeat = Clock::now();;) {
    if (call.is_watched && seconds_since(heartbeat) > seconds_between_heartbeats) {
      link.send("\n");
      heartbeat = Clock::now();
    }
    if (const auto line = link.read_line(after_seconds(0.5))) {
      if (link.was_cut_off()) continue;
      if (const auto answer = call.answer ? call.answer(*line) : std::nullopt) {
        link.send(*answer + "\n");
      } else {
        reader.read(*line);
      }
    } else if (link.has_ended()) {
      break;
    } else if (call.on_wait) {
      call.on_wait();
    }
  }
  throw_if_interrupted();  // Ctrl-C reaches ssh too
  ShellReply& reply = reader.reply;
  reply.errors = link.log().text();
  const std::string cause = last_line(reply.errors);
  if (!reader.has_ended) {
    throw LinkLost(
        fmt::format("the link to {} was lost{}{}", label(), cause.empty() ? "" : ": ", cause));
  }
  if (!reader.has_begun) {
    throw UserError("--setup exited with {} on {}{}{}", reply.status, label(),
                    cause.empty() ? "" : ": ", cause);
  }
  return std::move(reply);
}

Strings Shell::require(const ShellCall& call, const std::string& purpose) const {
  ShellReply reply = run(call);
  if (reply.status == 0) return std::move(reply.lines);
  const std::string cause = last_line(reply.errors);
  throw UserError("cannot {} on {}: {}", purpose, label(),
                  cause.empty() ? fmt::format("it exited with {}", reply.status) : cause);
}

std::string Shell::pasteable(const std::string& line) const {
  if (transport_.typed_words.empty() || line.empty()) return line;
  return shell_line(Command{transport_.typed_words}.with({after_setup(line)}).argv);
}

std::unique_ptr<Shell> open_local_shell() {
  return std::make_unique<Shell>(Shell::Transport{local_machine, {{"sh", "-c"}}});
}

}  // namespace paceline
