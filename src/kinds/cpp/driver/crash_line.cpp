#include "kinds/cpp/driver/crash_line.hpp"

#include <nlohmann/json.hpp>

#include "formats/stack_frames.hpp"
#include "process/child.hpp"

namespace paceline {
namespace {

constexpr double addr2line_seconds = 20;

// Frames that follow each other in one file.
struct FramesInFile {
  std::string file;
  Strings addresses;
};

std::vector<FramesInFile> frames_by_file(const Json& crash, const fs::path& executable) {
  std::vector<FramesInFile> groups;
  for (const Json& frame : crash.value("frames", Json::array())) {
    std::string file = frame.value("file", "");
    if (file.starts_with("/lib") || file.starts_with("/usr/lib")) continue;
    if (file.empty()) file = executable;
    if (groups.empty() || groups.back().file != file) groups.push_back({file});
    groups.back().addresses.push_back(frame.value("address", "0"));
  }
  return groups;
}

}  // namespace

std::string at_crashed_line(const Json& crash, const fs::path& executable) {
  const Clock::time_point deadline = after_seconds(addr2line_seconds);
  for (const auto& [file, addresses] : frames_by_file(crash, executable)) {
    const Command command{{"addr2line", "--inlines", "-e", file}};
    const Finished found = run_tool(command.with(addresses), deadline);
    std::string place = at_users_line(split(found.output, '\n'));
    if (!place.empty()) return place;
  }
  return "";
}

}  // namespace paceline
