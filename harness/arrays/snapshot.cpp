#include "arrays/snapshot.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <thread>

#include "core/crash.hpp"
#include "core/host.hpp"

namespace paceline::detail {
namespace {

template <typename Transfer>
void transfer_all(std::size_t bytes, off_t& place, Transfer transfer) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = TEMP_FAILURE_RETRY(transfer(done));
    if (count <= 0) throw std::runtime_error("there is no memory for the check of other inputs");
    done += count;
    place += count;
  }
}

void end_with_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void end_after(int timer, int signal, double seconds) {
  std::signal(signal, SIG_DFL);
  const auto whole = static_cast<time_t>(seconds);
  const auto micro = static_cast<suseconds_t>((seconds - static_cast<double>(whole)) * 1e6);
  const itimerval limit{.it_interval = {}, .it_value = {whole, micro}};
  setitimer(timer, &limit, nullptr);
}

[[noreturn]] void run_job(FunctionRef<SharedBuffer&> job, SharedBuffer& shared,
                          double usual_seconds) {
  end_with_parent();
  // Processor time ends a loop however busy the machine is. The wall clock ends a deadlock.
  const auto threads = static_cast<double>(host::processors().size());
  end_after(ITIMER_PROF, SIGPROF, 1 + 10 * threads * usual_seconds);
  end_after(ITIMER_REAL, SIGALRM, 5 + 20 * usual_seconds);
  const auto work = [&] {
    try {
      shared.rewind();
      job(shared);
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  };
  // On this thread, libgomp would wait for the team that the fork has left behind.
  try {
    std::thread(work).join();
  } catch (const std::system_error&) {
    work();
  }
  _exit(1);
}

[[noreturn]] void serve_forks(FunctionRef<SharedBuffer&> job, SharedBuffer& shared, int link) {
  end_with_parent();
  stop_reporting_crashes();
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(SIGCHLD, SIG_DFL);
  host::run_on(host::processors());
  const int nowhere = open("/dev/null", O_RDWR);
  if (nowhere < 0) _exit(1);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);

  double seconds = 0;
  while (TEMP_FAILURE_RETRY(recv(link, &seconds, sizeof seconds, MSG_WAITALL)) > 0) {
    const pid_t worker = fork();
    if (worker == 0) run_job(job, shared, seconds);
    int status = -1;
    if (worker > 0) TEMP_FAILURE_RETRY(waitpid(worker, &status, 0));
    send(link, &status, sizeof status, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

// Android's C library has had memfd_create only since version 11.
SharedBuffer::SharedBuffer() : file_(static_cast<int>(syscall(SYS_memfd_create, "paceline", 1U))) {}

SharedBuffer::~SharedBuffer() {
  close(file_);
}

void SharedBuffer::clear() {
  rewind();
  if (ftruncate(file_, 0) != 0) throw std::runtime_error("cannot keep a file in memory");
}

bool SharedBuffer::is_empty() const {
  return lseek(file_, 0, SEEK_END) <= 0;
}

void SharedBuffer::write(const void* data, std::size_t bytes) {
  transfer_all(bytes, place_, [&](std::size_t done) {
    return pwrite(file_, static_cast<const char*>(data) + done, bytes - done, place_);
  });
}

void SharedBuffer::read(void* data, std::size_t bytes) {
  transfer_all(bytes, place_, [&](std::size_t done) {
    return pread(file_, static_cast<char*>(data) + done, bytes - done, place_);
  });
}

Snapshot::Snapshot(FunctionRef<SharedBuffer&> job) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  std::fflush(nullptr);  // a job that calls exit would write the buffers again
  fork_server_ = fork();
  if (fork_server_ == 0) serve_forks(job, shared_, ends[1]);
  close(ends[1]);
  link_ = ends[0];
}

Snapshot::~Snapshot() {
  close(link_);
  if (fork_server_ <= 0) return;
  kill(fork_server_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(fork_server_, nullptr, 0));
}

bool Snapshot::run(double usual_seconds) {
  int status = -1;
  if (send(link_, &usual_seconds, sizeof usual_seconds, MSG_NOSIGNAL) < 0) return false;
  TEMP_FAILURE_RETRY(recv(link_, &status, sizeof status, MSG_WAITALL));
  shared_.rewind();
  return status == 0;
}

}  // namespace paceline::detail
