#include "process/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>

#include <array>
#include <cstring>
#include <vector>

#include "process/files.hpp"

namespace paceline {
namespace {

std::vector<char*> null_terminated(Strings& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Ends ends_from(int result, const std::array<int, 2>& ends) {
  if (result != 0) throw StartError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  return {Descriptor(ends[0]), Descriptor(ends[1])};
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

StartError start_error(const Command& command, int error_number) {
  const std::string place = command.directory.empty() ? "" : " in " + command.directory;
  const std::string message =
      fmt::format("cannot start {}{}: {}", command.argv.at(0), place, std::strerror(error_number));
  return StartError{message};
}

Ends make_pipe() {
  std::array<int, 2> ends{};
  return ends_from(pipe2(ends.data(), O_CLOEXEC), ends);
}

Ends make_socket_pair() {
  std::array<int, 2> ends{};
  return ends_from(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), ends);
}

std::string program_of(const Command& command) {
  const std::string& name = command.argv.at(0);
  if (name.find('/') != std::string::npos) return name;
  const auto own = command.environment.find("PATH");
  const bool has_own = own != command.environment.end();
  const std::string path = has_own ? own->second : variable_or("PATH", "/usr/bin:/bin");
  for (const std::string& folder : split(path, ':')) {
    if (const auto file = find_program(fs::path(".") / command.directory / folder / name)) {
      return *file;
    }
  }
  if (has_own) throw StartError(fmt::format("cannot start {}: it is not on PATH={}", name, path));
  throw start_error(command, ENOENT);
}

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

// Signal-driven I/O: the end of the pipe's last writer is an event for the reader's owner.
Descriptor Lifeline::tie(pid_t owner, int signal) {
  if (signal != 0) {
    fcntl(childs_end(), F_SETOWN, owner);
    fcntl(childs_end(), F_SETSIG, signal);
    fcntl(childs_end(), F_SETFL, O_ASYNC);
  }
  return std::move(ends_.theirs);
}

Spawned spawn(const Command& command, const std::map<int, int>& descriptors, int death_signal,
              ProcessGroup group) {
  std::signal(SIGCHLD, SIG_DFL);  // if it is inherited as ignored, every exit reads as a success
  Lifeline lifeline;
  SpawnSettings settings;
  const bool leads_group = group == ProcessGroup::its_own;
  if (leads_group) posix_spawnattr_setflags(&settings.attributes, POSIX_SPAWN_SETSID);
  for (const auto& [theirs, ours] : descriptors) {
    posix_spawn_file_actions_adddup2(&settings.files, ours, theirs);
  }
  posix_spawn_file_actions_adddup2(&settings.files, lifeline.childs_end(), Lifeline::number);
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
  pid_t id = 0;
  const int error = posix_spawn(&id, program.c_str(), &settings.files, &settings.attributes,
                                argv.data(), envp.data());
  if (error != 0) throw start_error(command, error);
  return {id, lifeline.tie(leads_group ? -id : id, death_signal)};
}

}  // namespace paceline
