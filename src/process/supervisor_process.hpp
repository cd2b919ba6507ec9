// The supervisor, a small subreaper that starts programs and inherits their orphans, and its
// protocol. Each request on its socket gets one reply. When the socket closes, it kills whatever is
// still running.
#pragma once

#include <sched.h>
#include <sys/socket.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace paceline::supervisor {

// More than Linux takes as arguments and environment.
inline constexpr std::size_t most_word_bytes = std::size_t{8} << 20;
inline constexpr std::size_t most_words = std::size_t{1} << 20;

// The descriptors that come with a `start` request, by index: a pipe to close when the program
// exits, its working directory, and then those that the program inherits.
inline constexpr std::size_t exit_pipe_index = 0;
inline constexpr std::size_t folder_index = 1;
inline constexpr std::size_t first_wired_index = 2;
inline constexpr std::size_t most_descriptors = 8;

struct Request {
  enum class Kind { start, is_stopped, reap, end_all };

  Kind kind = Kind::start;
  std::size_t descriptor_count = 0;
  std::array<int, most_descriptors> numbers{};  // that each gets in the program
  // The program's file, its arguments and its environment follow, each word ended by NUL.
  std::size_t word_bytes = 0;
  std::size_t argument_count = 0;
  cpu_set_t cores{};
};

struct Reply {
  int id = 0;     // of a program that has started, or is stopped
  int error = 0;  // why it has not started
  int status = 0;
  std::int64_t wall_nanoseconds = 0;
  std::int64_t user_microseconds = 0;
  std::int64_t system_microseconds = 0;
  std::int64_t peak_kibibytes = 0;
};

struct alignas(cmsghdr) DescriptorMessage {
  std::array<char, CMSG_SPACE(sizeof(int) * most_descriptors)> bytes{};
};

// The fork server: call it in a newly forked process. Each request on `socket` brings another
// socket, and it forks a supervisor to serve that one.
[[noreturn]] void make_supervisors(int socket);

}  // namespace paceline::supervisor
