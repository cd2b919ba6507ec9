#include "process/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>

#include <array>
#include <cstring>
#include <vector>

#include "process/files.hpp"

namespace paceline {
namespace {

constexpr int lifeline_number = 99;  // above those that shell scripts redirect

Strings environment_of(const Command& command) {
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!command.environment.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> null_terminated(Strings& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// posix_spawnp would search our own PATH, where the logged line searches the command's.
std::string program_of(const Command& command) {
  const std::string& name = command.argv.at(0);
  const auto path = command.environment.find("PATH");
  if (path == command.environment.end() || name.find('/') != std::string::npos) return name;
  for (const std::string& folder : split(path->second, ':')) {
    if (const auto file = find_program(fs::path(".") / command.directory / folder / name)) {
      return *file;
    }
  }
  throw StartError(fmt::format("cannot start {}: it is not on PATH={}", name, path->second));
}

struct SpawnSettings {
  SpawnSettings() {
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
  }

  posix_spawn_file_actions_t files{};
  posix_spawnattr_t attributes{};
};

}  // namespace

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Clock::time_point after_seconds(double seconds) {
  const std::chrono::duration<double> wait(std::min(seconds, 1e9));
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
}

Spawned spawn(const Command& command, const std::map<int, int>& descriptors, int death_signal,
              ProcessGroup group) {
  std::signal(SIGCHLD, SIG_DFL);  // if it is inherited as ignored, every exit reads as a success
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw StartError(std::strerror(errno));
  const Descriptor childs_end(ends[0]);
  Spawned spawned{.lifeline = Descriptor(ends[1])};

  SpawnSettings settings;
  const bool leads_group = group == ProcessGroup::its_own;
  if (leads_group) posix_spawnattr_setflags(&settings.attributes, POSIX_SPAWN_SETPGROUP);
  for (const auto& [theirs, ours] : descriptors) {
    posix_spawn_file_actions_adddup2(&settings.files, ours, theirs);
  }
  posix_spawn_file_actions_adddup2(&settings.files, childs_end.get(), lifeline_number);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (descriptors.contains(stream)) continue;
    posix_spawn_file_actions_addopen(&settings.files, stream, "/dev/null", O_RDWR, 0);
  }
  if (!command.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&settings.files, command.directory.c_str());
  }

  Strings arguments = command.argv;
  Strings environment = environment_of(command);
  const std::vector<char*> argv = null_terminated(arguments);
  const std::vector<char*> envp = null_terminated(environment);
  const std::string program = program_of(command);
  spawned.started = Clock::now();
  const int error = posix_spawnp(&spawned.id, program.c_str(), &settings.files,
                                 &settings.attributes, argv.data(), envp.data());
  if (error != 0) {
    const std::string place = command.directory.empty() ? "" : " in " + command.directory;
    throw StartError(
        fmt::format("cannot start {}{}: {}", arguments[0], place, std::strerror(error)));
  }

  // Signal-driven I/O: the end of the pipe's last writer is an event for the reader's owner.
  fcntl(childs_end.get(), F_SETOWN, leads_group ? -spawned.id : spawned.id);
  fcntl(childs_end.get(), F_SETSIG, death_signal);
  fcntl(childs_end.get(), F_SETFL, O_ASYNC);
  return spawned;
}

}  // namespace paceline
