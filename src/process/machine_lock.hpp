// Lock files that all paceline commands on this machine share, whoever runs them and wherever.
#pragma once

#include <functional>
#include <string>

#include "process/descriptor.hpp"

namespace paceline {

// Names the lock that an ancestor of a process holds, so that a benchmark or a build may run
// paceline without waiting for itself.
inline constexpr const char* held_lock_variable = "PACELINE_HELD_LOCK";

// $PACELINE_LOCK, or a file in /tmp. Every other lock file's name starts with this one.
std::string machine_lock_file();

enum class Work { measuring, building };

// A measurement locks the machine exclusively, and builds share the lock. It is held while the
// descriptor is open. Ctrl-C ends the wait. Inside a Slurm allocation nothing is locked.
Descriptor lock_machine(Work work, const std::function<void(const std::string&)>& on_note);

// The lowest number that no running command holds under a name.
struct LockedNumber {
  int number = 0;
  Descriptor lock;
};

// Throws UserError.
LockedNumber lock_first_free_number(const std::string& name);

}  // namespace paceline
