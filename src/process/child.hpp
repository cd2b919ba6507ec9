// A running program: talk to it, time it, limit it, and end it with all that it started.
#pragma once

#include <optional>
#include <string>

#include "process/cores.hpp"
#include "process/output_log.hpp"
#include "process/parent.hpp"

namespace paceline {

inline constexpr Clock::time_point no_deadline = Clock::time_point::max();

// Which of the child's descriptors `send` and `read_line` reach. Other output goes to the log.
enum class Link {
  none,
  errors_only,  // no link, and stdout is thrown away
  side,         // descriptor 3
  standard,     // stdin and stdout
  stdout_only,
  all_output,  // stdout and stderr
};

class Child {
 public:
  // Starts a tool as our own child. Its process group gets `death_signal` if this object or this
  // process ends first. Throws StartError.
  Child(const Command& command, Link link, int death_signal = SIGKILL)
      : Child(command, link, direct_parent(), death_signal) {}
  // With `spare_group` as the signal, what the program leaves running lives as long as `parent`,
  // which must be a supervisor.
  static constexpr int spare_group = 0;
  Child(const Command& command, Link link, std::shared_ptr<Parent> parent,
        int death_signal = SIGKILL);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Sending to a child that has exited is no error: `read_line` reports the exit.
  void send(std::string_view bytes);
  void end_input();

  // Nothing, if the child has ended or the deadline has passed.
  std::optional<std::string> read_line(Clock::time_point deadline);
  bool has_ended() const { return ended_; }
  bool was_cut_off() const { return cut_off_; }  // the line just read had no line break

  // Ends the group when its leader exits or the deadline passes.
  Exit wait(Clock::time_point deadline);

  // Keeps the group off the cores, spinning threads included, until the next `send`.
  void pause();
  void resume();
  bool is_stopped() const;

  // Both move pending output to the log: the first until there is input on `descriptor`, the second
  // just once. False if the child has ended or the deadline has passed.
  bool await_input(int descriptor, Clock::time_point deadline);
  bool goes_on(Clock::time_point deadline);

  pid_t id() const { return process_.id; }

  CoreUse core_use() const { return core_use_of(process_.id); }

  OutputLog& log() { return log_; }

 private:
  bool pump(Clock::time_point deadline, int awaited = -1);
  void end_group();
  void discard_further_output();

  int death_signal_;
  std::shared_ptr<Parent> parent_;
  Spawned process_;
  Descriptor link_;
  Descriptor output_;
  std::string received_;
  std::size_t consumed_ = 0;
  OutputLog log_;
  bool paused_ = false;
  bool ended_ = false;
  bool cut_off_ = false;
  std::optional<Exit> exit_;
};

struct Finished {
  Exit exit;
  std::string output;  // stdout, whole up to 256 MiB
  std::string errors;  // head and tail of stderr, or why the program did not start
};

// Runs a tool to its end. One that cannot be started exits with 127, as in a shell.
Finished run_tool(const Command& command, Clock::time_point deadline = no_deadline);

// The same under a supervisor, so that any daemon that the program starts ends with it.
Finished run_supervised(const Command& command, Clock::time_point deadline);

}  // namespace paceline
