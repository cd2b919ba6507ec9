// Another machine that has been reached: what it is, where paceline keeps its files there, and how
// paceline's own programs are run there.
#pragma once

#include <set>

#include "model/command.hpp"
#include "process/machine_lock.hpp"
#include "protocol/events.hpp"
#include "protocol/plan.hpp"
#include "remote/shell.hpp"

namespace paceline {

struct RemoteMachine {
  std::unique_ptr<Shell> shell;
  fs::path root;  // absolute

  std::string architecture;  // as uname names it
  std::string boot;          // the same for two addresses of one machine
  std::string cpu;
  Strings cpu_features;
  std::string cuda_architecture;  // sm_90 or "sm_80,sm_90"; empty without an NVIDIA GPU
  int android_level = 0;
  bool has_toolchain = false;
  Strings uncompiled_backends;      // back ends for its GPU that it has no compiler for
  std::set<std::string> libraries;  // the names that its loader finds, after --setup

  // Commands from this computer that overlap in time have different numbers, and so different
  // files there. One that follows another finds that one's files, and copies only what differs.
  LockedNumber slot;
  std::string numbered(const std::string& name) const {
    return slot.number == 0 ? name : name + "-" + std::to_string(slot.number);
  }

  // Everything in this folder is paceline's. Only programs lie outside it, in root/SUITE/NAME.
  fs::path own_folder() const { return root / "paceline-remote"; }
};

// `compiler` is what `has_toolchain` looks for; empty for the usual one. Throws UserError.
RemoteMachine survey_machine(std::unique_ptr<Shell> shell, std::string folder,
                             const std::string& compiler);

std::string this_boot();

// This machine, with its files in `folder`.
RemoteMachine survey_here(const fs::path& folder);

// Only its architecture, processor and features. No GPU is woken, and no tool is looked for.
RemoteMachine survey_own_processor();

// The programs that commands find there, as opposed to those that are copied there: for each one's
// name, a digest of the sizes and dates of its file and its libraries.
Settings identify_remote_programs(const std::vector<Program>& programs,
                                  const RemoteMachine& remote);

// Runs a program that writes events. Command lines become ones to paste here, and the logs that
// events name are brought to `log_folder`. Throws LinkLost, or another error if the program dies.
void relay_events(const Command& program, const std::string& input, const RemoteMachine& remote,
                  const fs::path& log_folder, const EventSink& events);

// The same for a program that only prints an answer.
std::string relay_answer(const Command& program, const std::string& input,
                         const RemoteMachine& remote);

}  // namespace paceline
