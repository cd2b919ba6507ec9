#include "process/file_use.hpp"

namespace paceline {
namespace {

constexpr std::uint32_t reads = IN_ACCESS | IN_CLOSE_NOWRITE;  // a mapped file has only the latter

}  // namespace

void FileUseWatch::begin(const std::vector<fs::path>& files) {
  // A file that is replaced loses a link, which is a change of its attributes.
  constexpr std::uint32_t uses = reads | IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF | IN_ONESHOT;
  first_uses();
  names_.clear();
  for (const fs::path& file : files) {
    const int watch = inotify_add_watch(events_.get(), file.c_str(), uses);
    if (watch >= 0) names_[watch].insert(file);
  }
}

std::map<fs::path, Use> FileUseWatch::first_uses() {
  std::map<fs::path, Use> uses;
  // The events of a file have no name, and so all have one size.
  for (inotify_event event{}; read(events_.get(), &event, sizeof event) == sizeof event;) {
    for (const fs::path& file : names_[event.wd])
      uses.emplace(file, (event.mask & reads) != 0 ? Use::read : Use::written);
    names_.erase(event.wd);
  }
  return uses;
}

}  // namespace paceline
