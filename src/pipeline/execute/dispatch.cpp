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
#include "protocol/codec.hpp"

namespace paceline {
namespace {

// An assignment on its way.
struct Courier {
  Assignment* assignment;
  std::optional<RemoteMachine> remote;
  std::exception_ptr error;
  std::string complaint;

  void go(Context& context, Listener& listener) {
    const Errand& errand = assignment->errand;
    try {
      if (remote) {
        perform_remotely(errand, *remote, assignment->address, context, listener);
      } else if (assignment->address.kind == Address::Kind::slurm &&
                 errand.kind != Errand::Kind::clean) {
        assignment->ending = perform_in_array(errand, assignment->address, context, listener);
      } else {
        perform_errand(errand, context, listener);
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

// Passes events on under a lock, and counts the cases of all machines.
class Meeting {
 public:
  explicit Meeting(Console& console) : console_(&console) {}

  void hear(const std::string& event, const Assignment& assignment) {
    const std::lock_guard lock(mutex_);
    Tally tally(*this, assignment);
    read_event(event, tally);
  }

  void show_progress() {
    const std::lock_guard lock(mutex_);
    if (cases_ > 0) console_->progress(static_cast<double>(done_.size()), cases_, "all machines");
  }

 private:
  class Tally : public Forwarder {
   public:
    Tally(Meeting& meeting, const Assignment& assignment)
        : Forwarder(*assignment.listener), meeting_(&meeting), label_(&assignment.address.label) {}

    void on_agenda(const Agenda& agenda) override {
      meeting_->cases_ += static_cast<double>(agenda.cases.size());
      Forwarder::on_agenda(agenda);
    }
    void on_result(std::size_t index, const Result& result) override {
      meeting_->done_.emplace(label_, index);  // a later result replaces an earlier one
      Forwarder::on_result(index, result);
    }
    void on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) override {
      if (final) meeting_->done_.emplace(label_, index);
      Forwarder::on_verdict(index, verdict, final);
    }
    void on_note(const std::string& text) override { Forwarder::on_note(*label_ + ": " + text); }

   private:
    Meeting* meeting_;
    const std::string* label_;
  };

  Console* console_;
  std::mutex mutex_;
  double cases_ = 0;
  std::set<std::pair<const std::string*, std::size_t>> done_;  // by machine and index
};

void send_together(std::list<Courier>& couriers, Context& context) {
  Meeting meeting(context.console());
  std::list<Context> contexts;
  for (std::size_t i = 0; i < couriers.size(); ++i)
    contexts.emplace_back(context.workdir_root(), context.command_line());
  std::vector<std::future<void>> journeys;
  auto next_context = contexts.begin();
  for (Courier& courier : couriers) {
    journeys.push_back(std::async(std::launch::async, [&, &own = *next_context++] {
      EventWriter events(
          [&](const std::string& event) { meeting.hear(event, *courier.assignment); });
      own.console().redirect([&](const std::string& text) { events.on_note(text); });
      courier.go(own, events);
    }));
  }
  for (const std::future<void>& journey : journeys) {
    while (journey.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
      meeting.show_progress();
  }
}

class ByteCounter : public Listener {
 public:
  void on_answer(const std::string& text) override { bytes += std::stoull(text); }

  std::uintmax_t bytes = 0;
};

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
    couriers.front().go(context, *assignments.front().listener);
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

void dispatch_to_one(Errand errand, Listener& listener, Context& context) {
  const std::vector<Address> addresses = addresses_of(errand.request.venue);
  if (addresses.size() > 1) throw UserError("this command takes one --on");
  errand.ticket = new_ticket();
  std::vector<Assignment> assignments{{addresses.front(), errand, &listener}};
  dispatch_errands(assignments, context);
  throw_unless_finished(context);
}

std::uintmax_t clean_everywhere(const Request& request, const std::string& place,
                                Context& context) {
  ByteCounter counter;
  for (const Address& address : addresses_of(request.venue)) {
    const Errand errand{.kind = Errand::Kind::clean, .request = request, .place = place};
    std::vector<Assignment> assignments{{address, errand, &counter}};
    dispatch_errands(assignments, context);
    throw_unless_finished(context);
  }
  return counter.bytes;
}

std::string new_ticket() {
  std::random_device chance;
  return fmt::format("{:08x}{:08x}", chance(), chance());
}

}  // namespace paceline
