#include "process/stepped_child.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace paceline {

// With signal-driven I/O, a write to the pipe sends SIGSTOP to the writer's own group, before the
// write returns. That can be set up only once the group exists, so until then the pipe is full.
SteppedChild::SteppedChild(const std::function<Command(const std::string&)>& command_for) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) throw StartError(std::strerror(errno));
  reading_ = Descriptor(ends[0]);
  writing_ = Descriptor(ends[1]);
  const int capacity = fcntl(ends[1], F_GETPIPE_SZ);
  std::string filling(std::max(fcntl(ends[1], F_SETPIPE_SZ, 1), 0), ' ');
  if (write(ends[1], filling.data(), filling.size()) < 0) throw StartError(std::strerror(errno));

  child_.emplace(command_for(fmt::format("/proc/{}/fd/{}", getpid(), ends[1])), Link::none,
                 new_supervisor());
  fcntl(ends[0], F_SETOWN, -child_->id());
  fcntl(ends[0], F_SETSIG, SIGSTOP);
  fcntl(ends[0], F_SETFL, O_ASYNC | O_NONBLOCK);
  if (read(ends[0], filling.data(), filling.size()) < 0) throw StartError(std::strerror(errno));
  fcntl(ends[1], F_SETPIPE_SZ, capacity);
}

std::string SteppedChild::drain() {
  std::string text;
  std::array<char, 16 << 10> bytes{};
  for (ssize_t count = 0; (count = read(reading_.get(), bytes.data(), bytes.size())) > 0;) {
    text.append(bytes.data(), count);
  }
  return text;
}

// A write that finds the pipe still full sends the signal too, and so stops with nothing written.
std::string SteppedChild::await_first_text(Clock::time_point deadline) {
  std::string text;
  while (text.empty() && child_->goes_on(deadline)) {
    child_->await_input(reading_.get(), std::min(deadline, after_seconds(0.02)));
    const bool was_stopped = child_->is_stopped();
    text = drain();
    if (was_stopped && text.empty()) child_->resume();
  }
  return text;
}

std::optional<std::string> SteppedChild::step(Clock::time_point deadline) {
  std::string text;
  if (std::exchange(has_stepped_, true)) {
    child_->resume();
    if (!child_->await_input(reading_.get(), deadline)) return std::nullopt;
  } else {
    text = await_first_text(deadline);
    if (text.empty()) return std::nullopt;
  }
  // The text arrives a moment before the signal.
  while (!child_->is_stopped()) {
    text += drain();
    if (!child_->goes_on(deadline)) return std::nullopt;
    usleep(20);
  }
  return text + drain();
}

Exit SteppedChild::finish(Clock::time_point deadline) {
  fcntl(reading_.get(), F_SETFL, O_NONBLOCK);
  child_->resume();
  while (child_->await_input(reading_.get(), deadline)) drain();
  return child_->wait(deadline);
}

}  // namespace paceline
