#include "process/parent.hpp"

#include <fmt/format.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstring>
#include <thread>

namespace paceline {
namespace {

double to_seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

class DirectParent : public Parent {
 public:
  Spawned start(const Command& command, const std::map<int, int>& descriptors,
                int death_signal) override {
    const Clock::time_point started = Clock::now();
    Spawned spawned = spawn(command, descriptors, death_signal);
    id_ = spawned.id;
    watcher_ = std::thread([this, started] {
      siginfo_t info{};
      waitid(P_PID, id_, &info, WEXITED | WNOWAIT);
      wall_seconds_ = seconds_since(started);
      eventfd_write(exit_event_.get(), 1);
    });
    return spawned;
  }

  int exit_event() const override { return exit_event_.get(); }

  bool is_stopped() override {
    siginfo_t info{};
    waitid(P_PID, id_, &info, WSTOPPED | WNOHANG | WNOWAIT);
    return info.si_pid != 0;
  }

  void await_exit() override {
    if (watcher_.joinable()) watcher_.join();
  }

  Exit reap() override {
    await_exit();
    int status = 0;
    rusage usage{};
    wait4(id_, &status, 0, &usage);
    return with_wait_status({.wall_seconds = wall_seconds_,
                             .user_seconds = to_seconds(usage.ru_utime),
                             .system_seconds = to_seconds(usage.ru_stime),
                             .peak_memory_bytes = 1024.0 * static_cast<double>(usage.ru_maxrss)},
                            status);
  }

 private:
  pid_t id_ = 0;
  Descriptor exit_event_{eventfd(0, EFD_CLOEXEC)};
  std::thread watcher_;
  double wall_seconds_ = 0;
};

}  // namespace

std::string Exit::describe() const {
  if (timed_out) return fmt::format("was ended after {:.3g} s", wall_seconds);
  if (signal == SIGKILL) return "was killed (out of memory?)";
  if (signal != 0) return fmt::format("crashed ({})", strsignal(signal));
  return fmt::format("exited with {}", code);
}

Exit with_wait_status(Exit exit, int status) {
  if (WIFEXITED(status)) exit.code = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) exit.signal = WTERMSIG(status);
  return exit;
}

std::shared_ptr<Parent> direct_parent() {
  return std::make_shared<DirectParent>();
}

}  // namespace paceline
