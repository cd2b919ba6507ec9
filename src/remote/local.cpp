#include "remote/local.hpp"

#include "drivers/query.hpp"
#include "model/error.hpp"
#include "process/child.hpp"
#include "process/files.hpp"
#include "process/private_folder.hpp"
#include "protocol/codec.hpp"
#include "remote/private_copies.hpp"

namespace paceline {
namespace {

void run_worker(Plan plan, const EventSink& events) {
  const PrivateCopies copies(plan);
  Child worker({.argv = {own_folder() / "paceline-worker"}}, Link::standard);
  worker.send(plan_to_line(plan) + "\n");
  for (;;) {
    if (const auto line = worker.read_line(after_seconds(0.5))) {
      events(event_from_line(copies.with_original_paths(*line)));
    } else if (worker.has_ended()) {
      break;
    } else {
      events(event::Idle{});
    }
  }
  const Exit exit = worker.wait(no_deadline);
  if (exit.ok()) return;
  // Slurm signals a job's processes one by one, and may reach the worker first.
  if (exit.signal == SIGTERM) throw Interrupted();
  throw std::runtime_error("paceline-worker " + exit.describe() + ": " +
                           last_line(worker.log().text()));
}

}  // namespace

std::string LocalHost::answer(const Query& query) {
  return answer_query({query.kind, query.program.in_folder(folder_), query.timeout});
}

void LocalHost::measure(const Plan& plan, const EventSink& events) {
  try {
    Plan placed = plan;
    for (Program& program : placed.programs) program = program.in_folder(folder_);
    run_worker(std::move(placed), events);
  } catch (...) {
    remove_abandoned_folders(plan.reference_folder);  // a worker that is killed leaves its own
    throw;
  }
}

}  // namespace paceline
