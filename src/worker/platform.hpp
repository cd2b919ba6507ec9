// All that measuring needs from outside: sessions, a clock and the cores. Tests put a script in its
// place.
#pragma once

#include <filesystem>
#include <functional>

#include "drivers/session.hpp"
#include "process/alarm.hpp"

namespace paceline {

struct Platform {
  std::function<std::unique_ptr<Session>(const Program&)> start;
  std::function<double()> now;                               // in seconds
  std::function<void(bool)> keep_to_one_core = [](bool) {};  // for what is started next
  std::function<void(const Strings&)> move_in_memory = [](const Strings&) {};  // executables
  // Calls the function after so many seconds, from another thread.
  std::function<Alarm(double, std::function<void()>)> set_alarm =
      [](double, const std::function<void()>&) { return Alarm(); };
  std::function<double()> time_reference_loop = [] { return no_value; };
};

Platform real_platform(const Plan& plan);

Machine this_machine();

inline std::string executable_path(const Program& program) {
  return std::filesystem::path(program.command.directory) / program.executable();
}

// Where a program's code lies in physical memory changes its speed, so it must not stay in one
// place for all of a case's processes.
class MemoryMover {
 public:
  explicit MemoryMover(const Platform& platform) : platform_(&platform), start_(platform.now()) {}

  // Takes at most a fifth of the time, so large files move less often.
  void move(const Strings& executables) {
    const double before = platform_->now();
    if (spent_ > (before - start_) / 5) return;
    platform_->move_in_memory(executables);
    spent_ += platform_->now() - before;
  }

 private:
  const Platform* platform_;
  double start_;
  double spent_ = 0;
};

}  // namespace paceline
