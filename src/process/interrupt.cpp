#include "process/interrupt.hpp"

#include <poll.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "model/error.hpp"
#include "process/spawn.hpp"

namespace paceline {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);

  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // nohup ignores it
}

void end_with_input(bool is_over_link) {
  const int silence_ms = is_over_link ? 30'000 : -1;
  std::thread([silence_ms] {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    char ignored = 0;
    for (;;) {
      const int ready = poll(&input, 1, silence_ms);
      if (ready == 0 || (ready > 0 && read(STDIN_FILENO, &ignored, 1) <= 0)) _exit(1);
    }
  }).detach();
}

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

void sleep_unless_interrupted(double seconds) {
  constexpr std::chrono::milliseconds nap(20);
  for (const Clock::time_point end = after_seconds(seconds); Clock::now() < end;) {
    throw_if_interrupted();
    std::this_thread::sleep_for(nap);
  }
}

}  // namespace paceline
