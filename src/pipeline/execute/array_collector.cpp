#include "pipeline/execute/array_collector.hpp"

#include <algorithm>
#include <fstream>

#include "model/error.hpp"
#include "process/output_log.hpp"
#include "protocol/codec.hpp"
#include "request/job.hpp"

namespace paceline {
namespace {

// For the last lines of a job that has ended to arrive over a network file system.
constexpr double arrival_seconds = 3;

}  // namespace

ArrayCollector::ArrayCollector(ArrayFolder folder, JobArray array, fs::path log_folder,
                               EventSink events)
    : folder_(std::move(folder)),
      array_(std::move(array)),
      log_folder_(std::move(log_folder)),
      events_(std::move(events)) {
  const Job job = job_from_bytes(read_file(folder_.job_file()));
  is_comparison_ = job.is<AbWork>();
  tasks_.resize(job.array_size);
}

void ArrayCollector::read_events() {
  for (int index = 0; index < std::ssize(tasks_); ++index) read_events_of(index);
  is_announced();
}

void ArrayCollector::read_events_of(int index) {
  ArrayTask& task = tasks_[index];
  if (task.is_over) return;
  std::ifstream stream(folder_.events(index), std::ios::binary);
  stream.seekg(task.read);
  // A line without its end is still being written.
  for (std::string line; !task.is_over && std::getline(stream, line) && !stream.eof();) {
    task.read += std::ssize(line) + 1;
    task.has_run = true;
    take(event_from_line(line), task);
  }
}

void ArrayCollector::take(Event event, ArrayTask& task) {
  bool is_passed_on = true;
  const auto end = [&](const std::string& reason) {
    task.is_over = true;
    task.reason = reason;
    is_passed_on = false;
  };
  on_event(
      event,
      [&](const event::OnMachine& on) {
        take_machine(on.machine);
        is_passed_on = false;
      },
      [&](event::Measured& each) { is_passed_on = place_case(each.result.id, each.index); },
      [&](event::Judged& each) { is_passed_on = place_case(each.verdict.id, each.index); },
      [&](const event::Bisected& /*outcome*/) { has_bisected_ = true; },
      [&](event::Finished /*finished*/) { end("ended without a result"); },
      [&](const event::Failed& failed) {
        if (failed.is_bad_input && !is_announced()) rethrow(failed);
        end("stopped: " + failed.error);
      });
  if (is_passed_on) events_(std::move(event));
}

void ArrayCollector::judge_tasks(const std::map<int, JobState>& states, double timeout) {
  for (int index = 0; index < std::ssize(tasks_); ++index) {
    const auto known = states.find(index);
    if (tasks_[index].is_over) continue;
    judge_task(index,
               known == states.end() ? JobState{.text = "gone from the queue"} : known->second,
               timeout);
  }
}

void ArrayCollector::judge_task(int index, const JobState& state, double timeout) {
  using Kind = JobState::Kind;
  ArrayTask& task = tasks_[index];
  const bool is_requeued =
      task.has_run && (state.text.starts_with("PENDING") || state.text.starts_with("REQUEUE"));
  task.has_run = task.has_run || state.kind == Kind::running;
  if (!is_requeued && (state.kind == Kind::running || state.kind == Kind::waiting)) {
    task.stuck_since.reset();
    return;
  }
  if (!task.stuck_since) task.stuck_since = Clock::now();
  const bool has_ended = state.kind == Kind::ended;
  if (!is_requeued && seconds_since(*task.stuck_since) < (has_ended ? arrival_seconds : timeout))
    return;

  if (!has_ended) cancel_jobs(array_, index);
  read_events_of(index);
  if (std::exchange(task.is_over, true)) return;
  task.reason = "is " + state.text;
  if (!has_ended)
    task.reason = fmt::format("stayed {} for --timeout's {:g} s", state.text, timeout);
  if (is_requeued) task.reason = "was requeued";
}

bool ArrayCollector::is_over() const {
  return std::ranges::all_of(tasks_, &ArrayTask::is_over);
}

void ArrayCollector::fail_what_is_missing() {
  if (has_bisected_) return;
  if (!is_announced()) {
    const Result failure = failure_of_task(0);
    throw std::runtime_error(fmt::format("nothing was measured: {}{}{}", failure.message,
                                         failure.log.empty() ? "" : "; see ", failure.log));
  }
  const std::vector<CaseId>& cases = prepared_.value().cases;
  const std::vector<int> dealt = deal_cases(cases, static_cast<int>(tasks_.size()));
  std::map<int, Result> failures;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (is_reported_[i]) continue;
    if (!failures.contains(dealt[i])) failures[dealt[i]] = failure_of_task(dealt[i]);
    Result& failure = failures[dealt[i]];
    failure.id = cases[i];
    events_(failed_case(failure, i, is_comparison_));
  }
}

Result ArrayCollector::failure_of_task(int index) const {
  const std::string name = fmt::format("{}_{}", array_.id, index);
  Result failure{.status = Status::failed,
                 .message = fmt::format("Slurm job {} {}", name, tasks_[index].reason)};
  const std::string output =
      fs::exists(folder_.output(index)) ? read_file(folder_.output(index)) : "";
  if (trim(output).empty()) return failure;
  failure.message += ": " + last_line(output);
  failure.log = log_folder_ / ("slurm-" + name + ".log");
  write_log(failure.log, output);
  return failure;
}

bool ArrayCollector::is_announced() {
  if (prepared_) return true;
  prepared_ = folder_.announcement();
  if (!prepared_) return false;
  for (std::size_t i = 0; i < prepared_->cases.size(); ++i) places_[prepared_->cases[i].name()] = i;
  is_reported_.resize(prepared_->cases.size());
  events_(*prepared_);
  return true;
}

// Gives it its index among the announced cases. It is reported again as it gains samples, and the
// last report counts.
bool ArrayCollector::place_case(const CaseId& id, std::size_t& index) {
  if (!is_announced() || !places_.contains(id.name())) return false;
  index = places_.at(id.name());
  is_reported_[index] = true;
  return true;
}

void ArrayCollector::take_machine(const Machine& machine) {
  if (!machine_ && is_announced()) events_(event::OnMachine{machine_.emplace(machine)});
  if (!machine_ || machine_->cpu == machine.cpu) return;
  events_(event::Warning{
      fmt::format("the nodes differ ({} and {}); choose like ones with --slurm-option",
                  machine_->cpu, machine.cpu)});
}

}  // namespace paceline
