#include "process/interrupt.hpp"

#include <atomic>
#include <csignal>

#include "model/error.hpp"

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

void throw_if_interrupted() {
  if (interrupted) throw Interrupted();
}

}  // namespace paceline
