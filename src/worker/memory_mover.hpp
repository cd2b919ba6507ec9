// Where a program's code lies in physical memory changes its speed, so it must not stay in one
// place for all of a case's processes.
#pragma once

#include "worker/platform.hpp"

#include <filesystem>

namespace paceline {

inline std::string executable_path(const Program& program) {
  return std::filesystem::path(program.command.directory) / program.executable();
}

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
