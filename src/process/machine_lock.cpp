#include "process/machine_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>
#include <cstring>

#include "model/error.hpp"
#include "process/files.hpp"
#include "process/interrupt.hpp"

namespace paceline {

namespace {

// Linux refuses O_CREAT on another user's file in /tmp, and a lock needs no right to write.
Descriptor open_machine_lock(const std::string& suffix) {
  const std::string file = machine_lock_file() + suffix;
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  Descriptor made(open(file.c_str(), flags | O_CREAT | O_EXCL, 0444));
  if (!made.is_open()) return Descriptor(open(file.c_str(), flags));
  fchmod(made.get(), 0444);  // whatever the umask
  return made;
}

}  // namespace

// Not under TMPDIR, which may differ from user to user.
std::string machine_lock_file() {
  if (const char* chosen = std::getenv("PACELINE_LOCK")) return chosen;
  const std::string folder = access("/tmp", W_OK) == 0 ? "/tmp" : "/data/local/tmp";
  return folder + "/paceline-measuring.lock";
}

// The next in line holds the queue's lock until it has the machine's, so that overlapping builds
// cannot starve a measurement.
Descriptor lock_machine(Work work, const std::function<void(const std::string&)>& on_note) {
  if (std::getenv("SLURM_JOB_ID") != nullptr ||
      variable_or(held_lock_variable, "") == machine_lock_file()) {
    return {};
  }
  const int kind = work == Work::measuring ? LOCK_EX : LOCK_SH;
  const Descriptor queue = open_machine_lock(".queue");
  Descriptor machine_lock = open_machine_lock("");
  if (!machine_lock.is_open()) {
    const std::string cause = std::strerror(errno);
    on_note(fmt::format("warning: cannot open {} ({}), so other commands may measure now",
                        machine_lock_file(), cause));
    return machine_lock;
  }
  // Others hold the queue's lock for a moment even if nobody waits.
  constexpr int quiet_tries = 5;
  int tries = 0;
  for (const auto& [file, mode] :
       {std::pair(queue.get(), LOCK_EX), std::pair(machine_lock.get(), kind)}) {
    while (flock(file, mode | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      if (++tries == quiet_tries) {
        on_note(fmt::format(
            "waiting for another paceline command to finish measuring{}; --no-wait starts at once",
            kind == LOCK_EX ? " or building" : ""));
      }
      sleep_unless_interrupted(tries < quiet_tries ? 0.01 : 0.1);
    }
  }
  return machine_lock;
}

LockedNumber lock_first_free_number(const std::string& name) {
  for (int number = 0;; ++number) {
    const std::string suffix = fmt::format(".{}.{}", name, number);
    Descriptor lock = open_machine_lock(suffix);
    if (lock.is_open() && flock(lock.get(), LOCK_EX | LOCK_NB) == 0)
      return {number, std::move(lock)};
    if (errno == EWOULDBLOCK) continue;
    const std::string cause = std::strerror(errno);
    throw UserError("cannot lock {}{}: {}; set PACELINE_LOCK to a file in another folder",
                    machine_lock_file(), suffix, cause);
  }
}

}  // namespace paceline
