// Another machine that has been reached: what it is, and where paceline keeps its files there.
#pragma once

#include <set>

#include "process/machine_lock.hpp"
#include "remote/shell.hpp"

namespace paceline {

struct RemoteMachine {
  std::unique_ptr<Shell> shell;
  fs::path root;  // absolute

  std::string architecture;  // as uname names it
  std::string boot;          // the same for two addresses of one machine
  std::string cpu;
  Strings cpu_features;
  std::string cuda_architecture;  // sm_90; empty without an NVIDIA GPU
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

}  // namespace paceline
