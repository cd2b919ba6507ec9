#include "pipeline/execute/dispatch.hpp"

#include <algorithm>
#include <future>
#include <list>
#include <mutex>
#include <set>

#include "kinds/named_inputs.hpp"
#include "model/error.hpp"
#include "pipeline/execute/array_job.hpp"
#include "pipeline/execute/perform.hpp"
#include "pipeline/execute/remote_job.hpp"
#include "pipeline/resolve/operands.hpp"
#include "remote/host.hpp"
#include "request/overwriting.hpp"

namespace paceline {
namespace {

// An assignment whose machine has been reached.
struct Execution {
  Assignment assignment;
  std::optional<RemoteMachine> remote;
  Ending ending = Ending::finished;
  std::exception_ptr error;
  std::string complaint;

  void run(Context& context, const EventSink& events) {
    const auto& [address, job, own_events] = assignment;
    try {
      if (remote) {
        perform_remotely(job, *remote, address, context, events);
      } else if (address.kind == Address::Kind::slurm && !job.is<CleanWork>()) {
        ending = perform_in_array(job, address, context, events);
      } else {
        Context here(context, std::make_unique<LocalHost>(job.request.build.folder));
        perform_job(job, here, events);
      }
    } catch (const Interrupted&) {
      ending = Ending::interrupted;
    } catch (const LinkLost& lost) {
      ending = Ending::broken;
      complaint = lost.what();
    } catch (const std::exception& thrown) {
      ending = Ending::broken;
      complaint = address.label + ": " + thrown.what();
      error = std::current_exception();
    }
  }
};

// Two addresses of one machine would wait for each other, which the user has asked them not to.
void let_aliases_overlap(std::list<Execution>& executions, Console& console) {
  Settings labels;  // by boot
  for (Execution& execution : executions) {
    Assignment& assignment = execution.assignment;
    if (assignment.address.kind == Address::Kind::slurm) continue;
    const std::string boot = execution.remote ? execution.remote->boot : this_boot();
    const auto [known, is_new] = labels.emplace(boot, assignment.address.label);
    if (is_new || boot.empty() || assignment.job.is<CleanWork>()) continue;
    console.warn(fmt::format("{} and {} are one machine, so they disturb each other's times",
                             known->second, assignment.address.label));
    assignment.job.change_requests([](Request& request) { request.no_wait = true; });
  }
}

// Each in a thread of its own. Their events are passed on one at a time.
void run_together(std::list<Execution>& executions, Context& context) {
  std::mutex mutex;
  double cases = 0;
  std::set<std::pair<std::string, std::size_t>> done;  // by machine and index
  const auto pass_on = [&](const Assignment& assignment, Event event) {
    if (std::holds_alternative<event::Idle>(event)) return;
    const std::string& label = assignment.address.label;
    const std::lock_guard lock(mutex);
    on_event(
        event,
        [&](const event::Prepared& prepared) {
          cases += static_cast<double>(prepared.cases.size());
        },
        [&](const event::Measured& measured) { done.emplace(label, measured.index); },
        [&](const event::Judged& judged) {
          if (judged.final) done.emplace(label, judged.index);
        },
        [&](event::Note& note) { note.text = label + ": " + note.text; });
    assignment.events(std::move(event));
  };

  std::list<Context> contexts;
  std::vector<std::future<void>> threads;
  for (Execution& execution : executions) {
    Context& own = contexts.emplace_back(context.workdir_root(), context.command_line());
    threads.push_back(std::async(std::launch::async, [&] {
      const EventSink events = std::bind_front(pass_on, std::cref(execution.assignment));
      own.console().redirect([events](const std::string& text) { events(event::Note{text}); });
      execution.run(own, events);
    }));
  }
  for (const std::future<void>& thread : threads) {
    while (thread.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
      const std::lock_guard lock(mutex);
      if (cases > 0)
        context.console().progress(static_cast<double>(done.size()), cases, "all machines");
    }
  }
}

}  // namespace

std::vector<Ending> dispatch_jobs(const std::vector<Assignment>& assignments, Context& context) {
  const auto is_queued = [](const Assignment& each) {
    return each.address.kind == Address::Kind::slurm;
  };
  std::list<Execution> executions;
  for (const Assignment& each : assignments) {
    if (each.job.request.detach && std::ranges::none_of(assignments, is_queued))
      throw UserError("--detach has no use without --on slurm://");
    for (const Request& request : each.job.requests()) {
      if (has_protected_outputs())
        protect_inputs(request, operands_before_checkout(request, context.workdir_root()));
    }
    executions.push_back({each, reach_machine(each.address, each.job, context)});
  }
  if (executions.size() == 1) {
    executions.front().run(context, assignments.front().events);
  } else {
    let_aliases_overlap(executions, context.console());
    run_together(executions, context);
  }
  context.console().clear();

  const auto has_error = [](const Execution& each) { return each.error != nullptr; };
  if (!executions.empty() && std::ranges::all_of(executions, has_error))
    std::rethrow_exception(executions.front().error);
  std::vector<Ending> endings;
  for (const Execution& each : executions) {
    if (!each.complaint.empty()) context.console().note(each.complaint);
    endings.push_back(each.ending);
  }
  return endings;
}

void dispatch_unstored(Job job, const EventSink& events, Context& context) {
  job.id = new_job_id();
  for (const Address& address : addresses_of(job.request.remote)) {
    const Ending ending = dispatch_jobs({{address, job, events}}, context).front();
    if (ending == Ending::interrupted) throw Interrupted();
    if (ending != Ending::finished) throw std::runtime_error("the work is not finished");
  }
}

std::uintmax_t clean_everywhere(const Request& request, Context& context) {
  std::uintmax_t bytes = 0;
  const auto count = [&](const Event& event) {
    on_event(event, [&](const event::Cleaned& cleaned) { bytes += cleaned.bytes; });
  };
  dispatch_unstored({request, CleanWork{}}, count, context);
  return bytes;
}

}  // namespace paceline
