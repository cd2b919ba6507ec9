#include "process/interrupt.hpp"

#include <poll.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "model/error.hpp"
#include "process/spawn.hpp"

namespace paceline {
namespace {

constexpr int interrupted_status = 130;
constexpr int seconds_to_notice = 1;
constexpr int seconds_to_finish = 4;
constexpr int most_seconds_to_end = 10;

std::atomic<bool> interrupted = false;
std::atomic<int> allowed_seconds = seconds_to_notice;
std::atomic<int> exit_delays = 0;

// Children end with this process, and the store keeps what was committed.
void count_second_since_interrupt(int /*signal*/) {
  static std::atomic<int> seconds = 0;
  if (exit_delays > 0) ++allowed_seconds;
  if (++seconds < std::min<int>(allowed_seconds, most_seconds_to_end)) {
    alarm(1);
    return;
  }
  constexpr std::string_view message = "paceline: interrupted\n";
  pollfd errors{STDERR_FILENO, POLLOUT, 0};
  if (poll(&errors, 1, 0) > 0 && errors.revents == POLLOUT) {
    [[maybe_unused]] const ssize_t written = write(errors.fd, message.data(), message.size());
  }
  _exit(interrupted_status);
}

struct InputLines {
  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<std::string> waiting;
} input_lines;

void keep_input_line(std::string line) {
  if (line.empty()) return;
  const std::lock_guard lock(input_lines.mutex);
  input_lines.waiting.push_back(std::move(line));
  input_lines.arrived.notify_one();
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_flags = SA_RESTART;
  action.sa_handler = count_second_since_interrupt;
  sigaction(SIGALRM, &action, nullptr);

  action.sa_handler = [](int) {
    if (!interrupted.exchange(true)) alarm(1);
  };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);

  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // nohup ignores it

  sigset_t caught{};
  sigemptyset(&caught);
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) sigaddset(&caught, signal);
  pthread_sigmask(SIG_UNBLOCK, &caught, nullptr);  // a mask is inherited
}

ExitDelay::ExitDelay() {
  ++exit_delays;
}

ExitDelay::~ExitDelay() {
  --exit_delays;
}

void end_with_input(bool is_over_link) {
  const int silence_ms = is_over_link ? 30'000 : -1;
  std::thread([silence_ms] {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    std::string line;
    char letter = 0;
    for (;;) {
      const int ready = poll(&input, 1, silence_ms);
      if (ready == 0 || (ready > 0 && read(STDIN_FILENO, &letter, 1) <= 0)) _exit(1);
      if (ready < 0) continue;
      if (letter == '\n') {
        keep_input_line(std::exchange(line, {}));
      } else {
        line += letter;
      }
    }
  }).detach();
}

std::string next_input_line() {
  std::unique_lock lock(input_lines.mutex);
  input_lines.arrived.wait(lock, [] { return !input_lines.waiting.empty(); });
  std::string line = std::move(input_lines.waiting.front());
  input_lines.waiting.pop_front();
  return line;
}

void throw_if_interrupted() {
  if (!interrupted) return;
  if (static std::atomic<bool> is_noticed = false; !is_noticed.exchange(true)) {
    allowed_seconds += seconds_to_finish - seconds_to_notice;
  }
  throw Interrupted();
}

void sleep_unless_interrupted(double seconds) {
  constexpr std::chrono::milliseconds nap(20);
  for (const Clock::time_point end = after_seconds(seconds); Clock::now() < end;) {
    throw_if_interrupted();
    std::this_thread::sleep_for(nap);
  }
}

}  // namespace paceline
