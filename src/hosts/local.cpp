#include "hosts/local.hpp"

#include "drivers/inquiry.hpp"
#include "formats/worker_protocol.hpp"
#include "process/child.hpp"
#include "process/files.hpp"

namespace paceline {

std::string LocalHost::answer(const Inquiry& inquiry) {
  return answer_inquiry(inquiry);
}

void LocalHost::measure(const Plan& plan, Listener& listener) {
  Child worker({.argv = {own_folder() / "paceline-worker"}}, Link::standard);
  worker.send(plan_to_line(plan) + "\n");
  for (;;) {
    if (const auto line = worker.read_line(after_seconds(0.5))) {
      read_event(*line, listener);
    } else if (worker.has_ended()) {
      break;
    } else {
      listener.on_wait();
    }
  }
  const Exit exit = worker.wait(no_deadline);
  if (exit.ok()) return;
  throw std::runtime_error("paceline-worker " + exit.describe() + ": " +
                           last_line(worker.log().text()));
}

}  // namespace paceline
