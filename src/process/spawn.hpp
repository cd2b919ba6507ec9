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

StartError start_error(const Command& command, int error_number);

struct Ends {
  Descriptor ours;  // of a pipe, the one that reads
  Descriptor theirs;
};

Ends make_pipe();
Ends make_socket_pair();

// The file to run, found on the command's own PATH, and the NAME=VALUE entries to give it.
std::string program_of(const Command& command);
Strings environment_of(const Command& command);

// A pipe through which the kernel signals a child when our end closes, by whatever cause.
class Lifeline {
 public:
  static constexpr int number = 99;  // in the child; above those that shell scripts redirect

  int childs_end() const { return ends_.ours.get(); }

  // Arms the pipe, and returns our end. `owner` is as for kill(2). A `signal` of 0 is never sent.
  Descriptor tie(pid_t owner, int signal);

 private:
  Ends ends_ = make_pipe();
};

struct Spawned {
  pid_t id = 0;
  Descriptor lifeline;
};

// A group of its own has no terminal, so a program that wants one fails instead of stopping. One
// that must ask the user something has to stay in our group.
enum class ProcessGroup { its_own, ours };

// `descriptors` maps the child's numbers to ours; a standard stream not in it is /dev/null.
Spawned spawn(const Command& command, const std::map<int, int>& descriptors, int death_signal,
              ProcessGroup group = ProcessGroup::its_own);

}  // namespace paceline
