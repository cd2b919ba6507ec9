// Whoever starts a program and sees it end: this process, or a supervisor on its behalf.
#pragma once

#include <memory>

#include "process/cores.hpp"
#include "process/spawn.hpp"

namespace paceline {

struct Exit {
  int code = 0;
  int signal = 0;
  bool timed_out = false;
  double wall_seconds = 0;
  double user_seconds = 0;
  double system_seconds = 0;
  double peak_memory_bytes = 0;
  CoreUse cores;  // `all_seconds` covers its children too

  bool ok() const { return code == 0 && signal == 0 && !timed_out; }
  std::string describe() const;  // "exited with 3", "crashed (Segmentation fault)"
};

// The parent of one program at a time. The program stays a zombie until `reap`, so that its id
// cannot be reused.
class Parent {
 public:
  virtual ~Parent() = default;

  // As `spawn`.
  virtual Spawned start(const Command& command, const std::map<int, int>& descriptors,
                        int death_signal) = 0;
  // A descriptor on which poll(2) reports something once the program has ended.
  virtual int exit_event() const = 0;
  virtual bool is_stopped() = 0;
  // These two wait for the program's end.
  virtual void await_exit() = 0;
  virtual Exit reap() = 0;
};

// Sets `code` or `signal` from a status as wait(2) gives it.
Exit with_wait_status(Exit exit, int status);

// This process itself, for one call of a tool. A server that the tool starts, such as adb's or a
// compiler cache's, lives on.
std::shared_ptr<Parent> direct_parent();

// A supervisor process, for programs that are measured. Every process that they start is killed
// when the result is destroyed or this process dies. Throws StartError.
std::shared_ptr<Parent> new_supervisor();

// Linux counts the memory of the process that starts a program into that program's peak.
// Supervisors are copies of this process as it is at the first call, so make that call while it is
// small.
void prepare_supervisors();

}  // namespace paceline
