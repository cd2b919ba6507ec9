#include "measure/turn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>
#include <cstring>

namespace paceline {
namespace {

// Not under TMPDIR, which may differ from user to user.
std::string turn_file() {
  if (const char* chosen = std::getenv("PACELINE_LOCK")) return chosen;
  const std::string folder = access("/tmp", W_OK) == 0 ? "/tmp" : "/data/local/tmp";
  return folder + "/paceline-measuring.lock";
}

// Linux refuses O_CREAT on another user's file in /tmp, and a lock needs no right to write.
Descriptor open_turn_file(const std::string& file) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  Descriptor made(open(file.c_str(), flags | O_CREAT | O_EXCL, 0444));
  if (!made.is_open()) return Descriptor(open(file.c_str(), flags));
  fchmod(made.get(), 0444);  // whatever the umask
  return made;
}

}  // namespace

Descriptor wait_for_turn(Listener& listener) {
  if (std::getenv("SLURM_JOB_ID") != nullptr) return {};
  const std::string file = turn_file();
  Descriptor turn = open_turn_file(file);
  if (!turn.is_open()) {
    listener.on_note(fmt::format("warning: cannot open {} ({}), so other commands may measure now",
                                 file, std::strerror(errno)));
  } else if (flock(turn.get(), LOCK_EX | LOCK_NB) != 0) {
    listener.on_note(
        "waiting for another paceline command to finish measuring; --no-wait starts at once");
    flock(turn.get(), LOCK_EX);
  }
  return turn;
}

}  // namespace paceline
