// Takes a job through the stages, on the machine that builds its programs.
#pragma once

#include "pipeline/prepare/workload.hpp"
#include "request/job.hpp"

namespace paceline {

// A run, a build or a comparison whose programs are built.
struct PreparedJob {
  Plan plan;
  event::Prepared announcement;
  UseLocks use_locks;  // which keep those programs as they are
};
PreparedJob prepare_job(const Job& job, Context& context);

// The cases that stay keep their share of the budget. `is_kept` gets names with masks.
void keep_cases(Plan& plan, const std::function<bool(const std::string&)>& is_kept);

// On the context's host.
void execute_job(const Job& job, const Plan& plan, Context& context, const EventSink& events);

// All of it. The events have no secrets.
void perform_job(const Job& job, Context& context, const EventSink& events);

}  // namespace paceline
