// paceline-worker: reads a plan from stdin, measures it, and writes events to stdout.
#include <unistd.h>

#include <iostream>
#include <thread>
#include <utility>

#include "formats/worker_protocol.hpp"
#include "measure/paired.hpp"
#include "measure/solo.hpp"

namespace {

// When stdin closes, whoever wanted the results is gone. The benchmarks end with this process.
void end_with_the_link() {
  std::thread([] {
    char ignored = 0;
    while (read(STDIN_FILENO, &ignored, 1) > 0) {
    }
    _exit(1);
  }).detach();
}

}  // namespace

int main(int argc, char** /*argv*/) try {
  using namespace paceline;
  std::ios::sync_with_stdio(false);
  std::string line;
  if (argc > 1 || isatty(STDIN_FILENO) != 0 || !std::getline(std::cin, line)) {
    std::cerr << "paceline starts paceline-worker by itself; see `paceline --help`\n";
    return 2;
  }
  const Plan plan = plan_from_line(std::exchange(line, {}));
  end_with_the_link();

  EventWriter events([](const std::string& event) { std::cout << event << '\n' << std::flush; });
  events.on_machine(this_machine());
  const World world = real_world(plan);
  measure_tasks(plan, world, events);
  measure_pairs(plan, world, events);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
