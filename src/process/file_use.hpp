// Tells whether files are read or written, by any process of this machine. It costs those processes
// one event for each file, and nothing after that.
#pragma once

#include <sys/inotify.h>

#include <map>
#include <set>

#include "process/descriptor.hpp"
#include "process/files.hpp"

namespace paceline {

enum class Use { read, written };  // to run a file is to read it, and to replace it is to write it

class FileUseWatch {
 public:
  // Forgets earlier uses. Files that are missing, or past the system's limit, are left out.
  void begin(const std::vector<fs::path>& files);

  // What was done first to each file that was used since `begin`.
  std::map<fs::path, Use> first_uses();

 private:
  Descriptor events_{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  std::map<int, std::set<fs::path>> names_;  // by watch
};

}  // namespace paceline
