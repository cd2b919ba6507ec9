// The keeper, a small process that starts programs and inherits their orphans, and its protocol.
// Each order on its socket gets one reply. When the socket closes, it ends all that is left.
#pragma once

#include <sched.h>
#include <sys/socket.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace paceline::keeper {

// More than Linux takes as arguments and environment.
inline constexpr std::size_t most_word_bytes = std::size_t{8} << 20;
inline constexpr std::size_t most_words = std::size_t{1} << 20;

// With an order to start come a pipe that is closed at the program's end, its folder, and the
// descriptors that it gets.
inline constexpr std::size_t exit_pipe_place = 0;
inline constexpr std::size_t folder_place = 1;
inline constexpr std::size_t first_wired_place = 2;
inline constexpr std::size_t most_descriptors = 8;

struct Order {
  enum class Kind { start, is_stopped, reap, end_all };

  Kind kind = Kind::start;
  std::size_t descriptor_count = 0;
  std::array<int, most_descriptors> numbers{};  // in the program, by place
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

// Run it in a new copy of the process. For each order on `socket`, it makes a keeper that serves
// the socket which comes with the order.
[[noreturn]] void make_keepers(int socket);

}  // namespace paceline::keeper
