#include "pipeline/execute/dispatch.hpp"

#include <algorithm>
#include <future>
#include <list>
#include <mutex>
#include <random>
#include <set>

#include "kinds/overwriting.hpp"
#include "model/error.hpp"
#include "pipeline/execute/array_job.hpp"
#include "pipeline/execute/remote_job.hpp"

namespace paceline {
namespace {

// An assignment on its way.
struct Courier {
  Assignment* assignment;
  std::optional<RemoteMachine> remote;
  std::exception_ptr error;
  std::string complaint;

  void go(Context& context, const EventSink& events) {
    const Errand& errand = assignment->errand;
    try {
      if (remote) {
        perform_remotely(errand, *remote, assignment->address, context, events);
      } else if (assignment->address.kind == Address::Kind::slurm &&
                 errand.kind != Errand::Kind::clean) {
        assignment->ending = perform_in_array(errand, assignment->address, context, events);
      } else {
        perform_errand(errand, context, events);
      }
    } catch (const Interrupted&) {
      assignment->ending = Ending::interrupted;
    } catch (const LinkLost& lost) {
      assignment->ending = Ending::broken;
      complaint = lost.what();
    } catch (const std::exception& thrown) {
      assignment->ending = Ending::broken;
      complaint = assignment->address.label + ": " + thrown.what();
      error = std::current_exception();
    }
  }
};

// Two addresses of one machine would wait for each other, which the user has asked them not to.
void let_namesakes_overlap(std::list<Courier>& couriers, Console& console) {
  Settings labels;  // by boot
  for (const Courier& courier : couriers) {
    Assignment& assignment = *courier.assignment;
    if (assignment.address.kind == Address::Kind::slurm) continue;
    const std::string boot = courier.remote ? courier.remote->boot : this_boot();
    const auto [known, is_new] = labels.emplace(boot, assignment.address.label);
    if (is_new || boot.empty() || assignment.errand.kind == Errand::Kind::clean) continue;
    console.warn(fmt::format("{} and {} are one machine, so they disturb each other's times",
                             known->second, assignment.address.label));
    for (Request* request : assignment.errand.requests()) request->no_wait = true;
  }
}

// Each in a thread of its own. Their events are passed on one at a time.
void send_together(std::list<Courier>& couriers, Context& context) {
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
  for (Courier& courier : couriers) {
    Context& own = contexts.emplace_back(context.workdir_root(), context.command_line());
    threads.push_back(std::async(std::launch::async, [&] {
      const EventSink events = std::bind_front(pass_on, std::cref(*courier.assignment));
      own.console().redirect([events](const std::string& text) { events(event::Note{text}); });
      courier.go(own, events);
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

void throw_unless_finished(const Context& context) {
  if (context.ending == Ending::interrupted) throw Interrupted();
  if (context.ending != Ending::finished) throw std::runtime_error("the work is not finished");
}

}  // namespace

void dispatch_errands(std::vector<Assignment>& assignments, Context& context) {
  const auto is_queued = [](const Assignment& each) {
    return each.address.kind == Address::Kind::slurm;
  };
  std::list<Courier> couriers;
  for (Assignment& each : assignments) {
    if (each.errand.request.detach && std::ranges::none_of(assignments, is_queued))
      throw UserError("--detach has no use without --on slurm://");
    protect_inputs(each.errand);
    couriers.push_back({&each, reach_machine(each.address, each.errand, context)});
  }
  if (couriers.size() == 1) {
    couriers.front().go(context, assignments.front().events);
  } else {
    let_namesakes_overlap(couriers, context.console());
    send_together(couriers, context);
  }
  context.use_host(std::make_unique<LocalHost>(), std::nullopt);
  context.console().clear();

  const auto has_error = [](const Courier& courier) { return courier.error != nullptr; };
  if (!couriers.empty() && std::ranges::all_of(couriers, has_error))
    std::rethrow_exception(couriers.front().error);
  context.ending = Ending::finished;
  for (const Courier& courier : couriers) {
    if (!courier.complaint.empty()) context.console().note(courier.complaint);
    context.ending = std::max(context.ending, courier.assignment->ending);
  }
}

void dispatch_to_one(Errand errand, const EventSink& events, Context& context) {
  const std::vector<Address> addresses = addresses_of(errand.request.venue);
  if (addresses.size() > 1) throw UserError("this command takes one --on");
  errand.ticket = new_ticket();
  std::vector<Assignment> assignments{{addresses.front(), errand, events}};
  dispatch_errands(assignments, context);
  throw_unless_finished(context);
}

std::uintmax_t clean_everywhere(const Request& request, const std::string& place,
                                Context& context) {
  std::uintmax_t bytes = 0;
  const EventSink counter = [&](const Event& event) {
    on_event(event, [&](const event::Cleaned& cleaned) { bytes += cleaned.bytes; });
  };
  for (const Address& address : addresses_of(request.venue)) {
    const Errand errand{.kind = Errand::Kind::clean, .request = request, .place = place};
    std::vector<Assignment> assignments{{address, errand, counter}};
    dispatch_errands(assignments, context);
    throw_unless_finished(context);
  }
  return bytes;
}

std::string new_ticket() {
  std::random_device chance;
  return fmt::format("{:08x}{:08x}", chance(), chance());
}

}  // namespace paceline
