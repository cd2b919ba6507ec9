// paceline-worker: reads a plan from stdin, measures it, and writes events to stdout. With the
// argument `measure` it does so over a link, and with `ask` it answers a query over one.
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <mutex>

#include "drivers/driver.hpp"
#include "model/secrets.hpp"
#include "process/interrupt.hpp"
#include "process/machine_lock.hpp"
#include "process/parent.hpp"
#include "protocol/codec.hpp"
#include "worker/measure.hpp"
#include "worker/program_watch.hpp"
#include "worker/reference_cache.hpp"

namespace paceline {
namespace {

// The programs that are started from now on share the lock.
Descriptor lock_for_measuring(const EventSink& events) {
  Descriptor machine_lock =
      lock_machine(Work::measuring, [&](const std::string& text) { events(event::Note{text}); });
  setenv(held_lock_variable, machine_lock_file().c_str(), 1);
  return machine_lock;
}

// Storing a result can take longer than measuring the next. So a case starts only once paceline has
// read the events before it, and a kill loses no more than two.
void wait_until_read() {
  for (int unread = 0; ioctl(STDOUT_FILENO, TIOCOUTQ, &unread) == 0 && unread > 0;) usleep(200);
}

}  // namespace
}  // namespace paceline

int main(int argc, char** argv) try {
  using namespace paceline;
  std::ios::sync_with_stdio(false);
  const std::string mode = argc > 1 ? argv[1] : "";
  const bool is_over_link = mode == "measure" || mode == "ask";
  prepare_supervisors();
  std::string line;
  if ((argc > 1 && !is_over_link) || isatty(STDIN_FILENO) != 0 || !std::getline(std::cin, line)) {
    std::cerr << "paceline starts paceline-worker by itself; see `paceline --help`\n";
    return 2;
  }
  end_with_input(is_over_link);
  learn_environment();

  if (mode == "ask") {
    std::cout << answer_query(query_from_line(line)) << '\n' << std::flush;
    return 0;
  }

  std::mutex writing;
  const EventSink events = [&](const Event& event) {
    const std::string text = event_to_line(event);
    const std::lock_guard lock(writing);
    std::cout << text << '\n' << std::flush;
  };
  Plan plan = plan_from_line(line);
  line = std::string();
  events(event::OnMachine{this_machine()});
  const bool has_work = !plan.tasks.empty() || !plan.pairs.empty();
  ProgramWatch watch(plan, events);
  const Descriptor machine_lock =
      plan.waits_for_lock && has_work ? lock_for_measuring(events) : Descriptor();
  const std::optional<PrivateFolder> references = place_references(plan);
  const Platform platform = watch.guard(real_platform(plan));
  measure_tasks(plan, platform, [&](Event event) {
    if (std::holds_alternative<event::Started>(event)) wait_until_read();
    events(std::move(event));
  });
  measure_pairs(plan, platform, events);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
