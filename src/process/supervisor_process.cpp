// A program's peak memory cannot be less than its supervisor's, and each part of a library that is
// touched maps 64 KiB. So a supervisor calls only `syscall` and `clone`, which the fork server has
// already bound. Neither allocates, for they may be copies of a process with threads.
#include "process/supervisor_process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

namespace paceline::supervisor {
namespace {

using SignalMask = std::uint64_t;  // as Linux takes it
using Descriptors = std::array<int, most_descriptors>;

template <std::size_t Bytes>
struct alignas(16) Stack {
  std::array<char, Bytes> bytes;
  char* top() { return bytes.data() + Bytes; }
};

// Only the pages that are used count.
struct WordBuffer {
  std::array<char, most_word_bytes> bytes;
  std::array<char*, most_words + 2> words;
};

std::int64_t nanoseconds_now() {
  std::array<long, 2> time{};
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, time.data());
  return std::int64_t{time[0]} * 1'000'000'000 + time[1];
}

bool receive_bytes(int socket, void* place, std::size_t size, DescriptorMessage& control) {
  iovec rest{place, size};
  msghdr message{};
  message.msg_iov = &rest;
  message.msg_iovlen = 1;
  message.msg_control = control.bytes.data();
  message.msg_controllen = control.bytes.size();
  while (rest.iov_len > 0) {
    const long count = syscall(SYS_recvmsg, socket, &message, MSG_CMSG_CLOEXEC);
    if (count <= 0) return false;
    rest = {static_cast<char*>(rest.iov_base) + count, rest.iov_len - count};
    message.msg_controllen = 0;
  }
  return true;
}

bool receive_request(int socket, Request& request, Descriptors& descriptors) {
  DescriptorMessage control;
  if (!receive_bytes(socket, &request, sizeof request, control)) return false;
  const auto* header = reinterpret_cast<const cmsghdr*>(control.bytes.data());
  if (request.descriptor_count == 0) return true;
  descriptors = *reinterpret_cast<const Descriptors*>(CMSG_DATA(header));
  return header->cmsg_len == CMSG_LEN(sizeof(int) * request.descriptor_count);
}

// The child that is in one of `states`: 0 if none is, and -1 if there is no such child at all.
int child_in_state(idtype_t kind, int id, int states) {
  siginfo_t info{};
  if (syscall(SYS_waitid, kind, id, &info, states | WNOHANG | WNOWAIT, nullptr) != 0) return -1;
  return info.si_pid;
}

// False if there is none that may be killed.
bool kill_children() {
  std::array<char, 4096> list;
  const long file = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/children", O_RDONLY);
  const long size = syscall(SYS_read, file, list.data(), list.size());
  syscall(SYS_close, file);
  bool has_killed = false;
  for (long i = 0, id = 0; i < size; ++i) {
    if (list[i] != ' ') {
      id = 10 * id + (list[i] - '0');
      continue;
    }
    has_killed = (id > 0 && syscall(SYS_kill, id, SIGKILL) == 0) || has_killed;
    id = 0;
  }
  return has_killed;
}

// The children of each child that dies become ours.
void end_descendants() {
  while (child_in_state(P_ALL, 0, WEXITED) >= 0 && kill_children()) {
    for (int wait = 0; syscall(SYS_wait4, -1, nullptr, wait, nullptr) > 0;) wait = WNOHANG;
  }
}

class Service {
 public:
  Service(int socket, WordBuffer* buffer) : socket_(socket), buffer_(buffer) {}

  void run() {
    syscall(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);
    const SignalMask child_signal = SignalMask{1} << (SIGCHLD - 1);
    const auto signals = static_cast<int>(
        syscall(SYS_signalfd4, -1, &child_signal, sizeof child_signal, SFD_CLOEXEC));
    for (bool is_needed = true; is_needed;) {
      std::array<pollfd, 2> watched{{{signals, POLLIN, 0}, {socket_, POLLIN, 0}}};
      syscall(SYS_ppoll, watched.data(), watched.size(), nullptr, nullptr, 0L);
      if (watched[0].revents != 0) {
        signalfd_siginfo taken;
        syscall(SYS_read, signals, &taken, sizeof taken);
        reap_orphans();
      }
      if (watched[1].revents != 0) is_needed = serve_request();
    }
    end_descendants();
  }

 private:
  void reap_orphans() {
    for (int id = 0; (id = child_in_state(P_ALL, 0, WEXITED)) > 0;) {
      if (id != leader_) {
        syscall(SYS_wait4, id, nullptr, 0, nullptr);
        continue;
      }
      if (exit_pipe_ >= 0) ended_ = nanoseconds_now();
      close_exit_pipe();
      return;
    }
  }

  void close_exit_pipe() {
    if (exit_pipe_ >= 0) syscall(SYS_close, exit_pipe_);
    exit_pipe_ = -1;
  }

  bool serve_request() {
    if (!receive_request(socket_, request_, descriptors_)) return false;
    Reply reply;
    if (request_.kind == Request::Kind::start) {
      if (!receive_words()) return false;
      reply = start();
    } else if (request_.kind == Request::Kind::is_stopped) {
      reply.id = child_in_state(P_PID, leader_, WSTOPPED);
    } else if (request_.kind == Request::Kind::reap) {
      reply = reap();
    } else {
      end_descendants();
    }
    return syscall(SYS_write, socket_, &reply, sizeof reply) == sizeof reply;
  }

  bool receive_words() {
    DescriptorMessage none;
    if (!receive_bytes(socket_, buffer_->bytes.data(), request_.word_bytes, none)) return false;
    std::size_t count = 0;
    for (std::size_t i = 0, first = 0; i < request_.word_bytes; ++i) {
      if (buffer_->bytes[i] != 0) continue;
      buffer_->words[count++] = &buffer_->bytes[first];
      first = i + 1;
      if (count == 1 + request_.argument_count) buffer_->words[count++] = nullptr;
    }
    buffer_->words[count] = nullptr;
    return true;
  }

  Reply start() {
    close_exit_pipe();
    exit_pipe_ = descriptors_[exit_pipe_index];
    syscall(SYS_sched_setaffinity, 0, sizeof request_.cores, &request_.cores);
    error_ = 0;
    started_ = nanoseconds_now();
    Stack<32 << 10> stack;
    const auto become = [](void* self) { return static_cast<Service*>(self)->become_program(); };
    leader_ = clone(become, stack.top(), CLONE_VM | CLONE_VFORK | SIGCHLD, this);
    if (leader_ < 0) error_ = errno;
    for (std::size_t i = folder_index; i < request_.descriptor_count; ++i) {
      syscall(SYS_close, descriptors_[i]);
    }
    if (error_ != 0) leader_ = 0;
    return {.id = leader_, .error = error_};
  }

  // It runs in the new process, which shares the supervisor's memory until it returns or has a
  // program.
  int become_program() {
    const SignalMask none = 0;
    char** words = buffer_->words.data();
    if (syscall(SYS_fchdir, descriptors_[folder_index]) == 0 && wire_descriptors()) {
      syscall(SYS_setpgid, 0, 0);
      syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, nullptr, sizeof none);
      started_ = nanoseconds_now();
      syscall(SYS_execve, words[0], words + 1, words + 2 + request_.argument_count);
    }
    error_ = errno;
    return 127;
  }

  // By way of higher numbers, since one descriptor may have the number that another is to get.
  bool wire_descriptors() const {
    const std::size_t count = request_.descriptor_count;
    const int highest = request_.numbers[count - 1];
    Descriptors moved{};
    for (std::size_t i = first_wired_index; i < count; ++i) {
      moved[i] =
          static_cast<int>(syscall(SYS_fcntl, descriptors_[i], F_DUPFD_CLOEXEC, highest + 1L));
      if (moved[i] < 0) return false;
    }
    for (std::size_t i = first_wired_index; i < count; ++i) {
      if (syscall(SYS_dup3, moved[i], request_.numbers[i], 0) < 0) return false;
    }
    return true;
  }

  Reply reap() {
    std::array<long, 18> usage{};  // Linux's own rusage, whose times may be narrower than libc's
    Reply reply;
    syscall(SYS_wait4, leader_, &reply.status, 0, usage.data());
    leader_ = 0;
    reap_orphans();
    reply.wall_nanoseconds = ended_ - started_;
    reply.user_microseconds = std::int64_t{usage[0]} * 1'000'000 + usage[1];
    reply.system_microseconds = std::int64_t{usage[2]} * 1'000'000 + usage[3];
    reply.peak_kibibytes = usage[4];
    return reply;
  }

  int socket_;
  WordBuffer* buffer_;
  Request request_;
  Descriptors descriptors_{};
  int leader_ = 0;
  int exit_pipe_ = -1;
  int error_ = 0;
  std::int64_t started_ = 0;
  std::int64_t ended_ = 0;
};

// As exec would, so that no lock or pipe of the original process stays open here.
void close_private_descriptors(int except) {
  const int folder = open("/proc/self/fd", O_RDONLY | O_DIRECTORY);
  alignas(dirent64) std::array<char, 2048> entries;
  for (long size = 0;
       (size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0;) {
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      at += entry->d_reclen;
      const int number = std::atoi(entry->d_name);
      const bool is_private = (fcntl(number, F_GETFD) & FD_CLOEXEC) != 0;
      if (number != except && number != folder && is_private) close(number);
    }
  }
  close(folder);
}

// In a session of its own it has no terminal, and outlives a kill of the original's process group.
// The name keeps it out of `pkill paceline`.
void leave_original_process(int socket) {
  const SignalMask all = ~SignalMask{0};
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, nullptr, sizeof all);
  setsid();
  prctl(PR_SET_NAME, "process-keeper");
  syscall(SYS_chdir, "/");
  close_private_descriptors(socket);
  const int nothing = open("/dev/null", O_RDWR);
  if (nothing < 0) return;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
  if (nothing > STDERR_FILENO) close(nothing);
}

}  // namespace

void make_supervisors(int socket) {
  socket = fcntl(socket, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  leave_original_process(socket);
  void* buffer =
      mmap(nullptr, sizeof(WordBuffer), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (buffer == MAP_FAILED) _exit(1);
  madvise(buffer, sizeof(WordBuffer), MADV_NOHUGEPAGE);

  Request request;
  for (Descriptors descriptors{}; receive_request(socket, request, descriptors);) {
    Service service(descriptors[0], static_cast<WordBuffer*>(buffer));
    Stack<128 << 10> stack;
    const auto serve = [](void* given) {
      static_cast<Service*>(given)->run();
      return 0;
    };
    clone(serve, stack.top(), SIGCHLD, &service);
    close(descriptors[0]);
    while (waitpid(-1, nullptr, WNOHANG) > 0) {
    }
  }
  while (wait(nullptr) > 0) {
  }
  _exit(0);
}

}  // namespace paceline::supervisor
