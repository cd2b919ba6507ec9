// Starts a program as the leader of a process group that cannot outlive this process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <map>
#include <stdexcept>

#include "model/command.hpp"
#include "process/descriptor.hpp"

namespace paceline {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start);
Clock::time_point after_seconds(double seconds);

class StartError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Spawned {
  pid_t id = 0;
  Descriptor lifeline;  // when it closes, by whatever cause, the kernel signals the whole group
  Clock::time_point started;
};

// A program that must ask the user something at the terminal has to stay in our group.
enum class ProcessGroup { its_own, ours };

// `descriptors` maps the child's numbers to ours; a standard stream not in it is /dev/null.
Spawned spawn(const Command& command, const std::map<int, int>& descriptors, int death_signal,
              ProcessGroup group = ProcessGroup::its_own);

}  // namespace paceline
