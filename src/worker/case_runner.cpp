#include "worker/case_runner.hpp"

#include "drivers/driver.hpp"
#include "formats/sanitizer_reports.hpp"
#include "model/error.hpp"
#include "model/masking.hpp"
#include "process/files.hpp"
#include "process/output_log.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

void add_time_doubts(std::vector<Doubt>& doubts, double seconds, const CaseFacts& facts) {
  if (seconds <= 0) doubts.push_back({"below the clock's resolution"});
  if (!(seconds > 0)) return;
  if (seconds < 20 * facts.clock_step_seconds) doubts.push_back({"near the clock's resolution"});
  // The same loop takes one cycle or two, by where its code lies.
  if (seconds < 2.5 * facts.empty_loop_seconds)
    doubts.push_back(Doubt::of(Doubt::Code::empty_loop));
  if (seconds < facts.shortest_possible_seconds)
    doubts.push_back({"the rate is above the device's peak: check c.bytes and c.flops"});
}

void take_facts(Result& result, const CaseFacts& facts) {
  const Result& known = facts.result;
  result.device = known.device;
  result.command = known.command;
  result.bytes = known.bytes;
  result.flops = known.flops;
  result.footprint = known.footprint;
  result.facts = known.facts;
  result.details = known.details;
  result.tolerances = known.tolerances;
  result.spoilings = known.spoilings;
  result.checked_calls = known.checked_calls;
  result.checked_inputs = known.checked_inputs;
  result.fixed_inputs = known.fixed_inputs;
  result.verified = known.verified;
  if (result.status == Status::wrong) result.verified = false;
}

void take_samples(Result& result, Slice slice, const CaseFacts& facts) {
  result.metrics = std::move(slice.metrics);
  pool_samples(result.metrics, facts.result.metrics);
  for (Metric& metric : result.metrics) metric.value = median(metric.samples);
  result.batch = facts.method.batch;
  result.clock = facts.method.clock;

  const Metric& main = result.metrics.front();
  std::vector<Doubt>& doubts = result.doubts;
  if (main.unit == "s") add_time_doubts(doubts, main.value, facts);
  if (slice.throttled) doubts.push_back(Doubt::of(Doubt::Code::throttled));
  if (slice.shared_gpu) doubts.push_back(Doubt::of(Doubt::Code::shared_gpu));
  if (slice.unwatched_gpu) doubts.push_back({"other work on the GPU cannot be ruled out"});
  doubts.insert(doubts.end(), facts.result.doubts.begin(), facts.result.doubts.end());
}

}  // namespace

Measured CaseRunner::run(const Task& task, OpenOptions options, const Sampling& sampling) {
  options.harness_options = plan_->harness_options;
  const Program& program = plan_->programs.at(task.program);
  Measured measured{{.id = task.id}};
  Result& result = measured.result;
  try {
    if (std::exchange(program_, task.program) != task.program) session_.reset();
    if (!session_) session_ = platform_->start(program);
    session_->open(task, options);
    Slice slice = sampling(*session_, result);
    session_->close();
    take_samples(result, std::move(slice), session_->facts());
    measured.method = session_->facts().method;
  } catch (const InputRefused& refused) {
    result = {
        .id = task.id, .status = Status::failed, .message = refused.what(), .bad_input = true};
  } catch (const CaseEnded& ended) {
    result = {.id = task.id, .status = ended.status, .message = ended.what()};
  } catch (const UserError& unreadable) {
    result = {.id = task.id, .status = Status::failed, .message = unreadable.what()};
  }
  if (!session_) return measured;

  const std::string output = session_->take_output();
  if (const auto finding = plan_->sanitize ? host_sanitizer_finding(output) : std::nullopt) {
    result = {.id = task.id, .status = Status::wrong, .message = *finding};
  }
  take_facts(result, session_->facts());
  if (result.is_failure() || driver_of(program).uses_harness) {
    result.log = keep_output(*plan_, task, output);
  }
  if (result.status != Status::ok || !program.slow_start) session_.reset();
  return measured;
}

std::string keep_output(const Plan& plan, const Task& task, const std::string& output) {
  if (output.empty() || plan.log_folder.empty()) return "";
  // The two sides of a pair share their name.
  const std::string name = fmt::format(
      "{}-{}-{}.log", file_name_for(with_secrets_masked(task.id).name()), getpid(), task.program);
  const fs::path file = fs::path(plan.log_folder) / name;
  write_log(file, output);
  return file;
}

}  // namespace paceline
