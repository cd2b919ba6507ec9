#include "process/descendants.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <vector>

#include "model/text.hpp"

namespace paceline {

std::set<pid_t> descendants() {
  std::set<pid_t> found;
  for (std::vector<pid_t> parents{getpid()}; !parents.empty();) {
    std::error_code gone;
    std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", parents.back()), gone);
    parents.pop_back();
    for (; thread != end(thread); thread.increment(gone)) {
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) {
        if (found.insert(child).second) parents.push_back(child);
      }
    }
  }
  return found;
}

bool has_mapped(pid_t process, std::initializer_list<std::string_view> parts) {
  std::ifstream maps(fmt::format("/proc/{}/maps", process));
  for (std::string line; std::getline(maps, line);) {
    const auto is_in_line = [&](std::string_view part) { return has_text(line, part); };
    if (std::ranges::any_of(parts, is_in_line)) return true;
  }
  return false;
}

}  // namespace paceline
