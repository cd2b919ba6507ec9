#include "process/child.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "process/interrupt.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_received_bytes = std::size_t{256} << 20;

std::map<int, int> wiring(Link kind, int link, int log) {
  switch (kind) {
    case Link::none:
      return {{1, log}, {2, log}};
    case Link::errors_only:
      return {{2, log}};
    case Link::side:
      return {{1, log}, {2, log}, {3, link}};
    case Link::standard:
      return {{0, link}, {1, link}, {2, log}};
    case Link::stdout_only:
      return {{1, link}, {2, log}};
    case Link::all_output:
      return {{1, link}, {2, link}};
  }
  return {};
}

// Closes the descriptor at its end.
std::string read_some(Descriptor& source) {
  std::string bytes(std::size_t{64} << 10, '\0');
  const ssize_t count = read(source.get(), bytes.data(), bytes.size());
  if (count <= 0) source = Descriptor();
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

Finished run_to_end(const Command& command, Clock::time_point deadline,
                    std::shared_ptr<Parent> (*make_parent)()) {
  try {
    Child child(command, Link::stdout_only, make_parent());
    Finished finished;
    while (const auto line = child.read_line(deadline)) {
      if (finished.output.size() < most_received_bytes) finished.output += *line + "\n";
      if (Clock::now() > deadline) break;
    }
    finished.exit = child.wait(deadline);
    finished.errors = child.log().text();
    return finished;
  } catch (const StartError& error) {
    return {.exit = {.code = 127}, .errors = error.what()};
  }
}

}  // namespace

Child::Child(const Command& command, Link link, std::shared_ptr<Parent> parent, int death_signal)
    : death_signal_(death_signal), parent_(std::move(parent)) {
  // A pipe where one direction will do: programs can reopen it as /dev/stdout, unlike a socket.
  Ends talk = link == Link::side || link == Link::standard ? make_socket_pair() : make_pipe();
  Ends log = make_pipe();
  process_ =
      parent_->start(command, wiring(link, talk.theirs.get(), log.theirs.get()), death_signal);
  link_ = std::move(talk.ours);
  output_ = std::move(log.ours);
}

Child::~Child() {
  if (!exit_) end_group();
  if (death_signal_ == spare_group && output_.is_open()) discard_further_output();
}

// A server that is left running must neither block on its output nor die of a closed pipe.
void Child::discard_further_output() {
  try {
    parent_->start({{"cat"}}, {{STDIN_FILENO, output_.get()}}, spare_group);
  } catch (const StartError&) {
    return;  // only a server that prints will suffer
  }
}

void Child::send(std::string_view bytes) {
  if (paused_) resume();
  while (!bytes.empty()) {
    const ssize_t sent = ::send(link_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) return;
    bytes.remove_prefix(sent);
  }
}

void Child::end_input() {
  shutdown(link_.get(), SHUT_WR);
}

void Child::pause() {
  if (exit_) return;
  kill(-process_.id, SIGSTOP);
  paused_ = true;
}

void Child::resume() {
  if (!exit_) kill(-process_.id, SIGCONT);
  paused_ = false;
}

bool Child::is_stopped() const {
  return !exit_ && parent_->is_stopped();
}

bool Child::await_input(int descriptor, Clock::time_point deadline) {
  pollfd awaited{descriptor, POLLIN, 0};
  while (pump(deadline, descriptor)) {
    if (poll(&awaited, 1, 0) > 0) return true;
  }
  return false;
}

bool Child::goes_on(Clock::time_point deadline) {
  pump(Clock::now());
  return !ended_ && Clock::now() < deadline;
}

// Takes in what is ready, waiting a short while for it. False once nothing more can come.
bool Child::pump(Clock::time_point deadline, int awaited) {
  throw_if_interrupted();
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  std::array<pollfd, 4> watched{{{link_.get(), POLLIN, 0},
                                 {output_.get(), POLLIN, 0},
                                 {exit_ ? -1 : parent_->exit_event(), POLLIN, 0},
                                 {awaited, POLLIN, 0}}};
  const bool had_exited = exit_.has_value();
  poll(watched.data(), watched.size(),
       had_exited ? 0 : static_cast<int>(std::clamp<std::int64_t>(left, 0, 100)));

  if (watched[0].revents != 0) {
    received_.erase(0, std::exchange(consumed_, 0));
    const std::string bytes = read_some(link_);
    if (received_.size() < most_received_bytes) received_ += bytes;
  }
  if (watched[1].revents != 0) log_.append(read_some(output_));
  if (had_exited || watched[2].revents != 0) {
    if (!exit_) end_group();
    ended_ = watched[0].revents == 0 && watched[1].revents == 0;
  }
  return !ended_ && Clock::now() < deadline;
}

std::optional<std::string> Child::read_line(Clock::time_point deadline) {
  std::size_t searched = 0;
  for (bool more = true;; more = pump(deadline)) {
    const std::size_t end = received_.find('\n', consumed_ + searched);
    if (end != std::string::npos) {
      const std::size_t start = std::exchange(consumed_, end + 1);
      return received_.substr(start, end - start);
    }
    searched = received_.size() - consumed_;
    if (more) continue;
    if (!ended_ || searched == 0) return std::nullopt;
    cut_off_ = true;
    return received_.substr(std::exchange(consumed_, received_.size()));
  }
}

Exit Child::wait(Clock::time_point deadline) {
  while (pump(deadline)) {
  }
  if (!exit_) {
    end_group();
    exit_->timed_out = true;
  } else if (exit_->signal == SIGTERM && std::getenv("SLURM_JOB_ID") != nullptr) {
    // Slurm ends a job's processes one by one. If ours is next, the program has not failed.
    sleep_unless_interrupted(2);
  }
  return *exit_;
}

void Child::end_group() {
  if (death_signal_ != spare_group) {
    if (death_signal_ != SIGKILL) {  // the leader has children of its own to end first
      const ExitDelay ending_them;
      kill(-process_.id, death_signal_);
      pollfd exited{parent_->exit_event(), POLLIN, 0};
      poll(&exited, 1, 2000);
    }
    kill(-process_.id, SIGKILL);
  }
  kill(process_.id, SIGKILL);  // in case it has left its group
  parent_->await_exit();
  process_.lifeline = Descriptor();

  const CoreUse cores = core_use();
  exit_ = parent_->reap();
  if (death_signal_ != spare_group) parent_.reset();
  exit_->cores = cores;
  exit_->cores.all_seconds = exit_->user_seconds + exit_->system_seconds;
}

Finished run_tool(const Command& command, Clock::time_point deadline) {
  return run_to_end(command, deadline, direct_parent);
}

Finished run_supervised(const Command& command, Clock::time_point deadline) {
  return run_to_end(command, deadline, new_supervisor);
}

}  // namespace paceline
