// One machine's part of a command, from selecting to measuring. It is a plain value, so that it can
// be carried out here, on an ssh host or in a Slurm job. Its findings go to a listener.
#pragma once

#include "pipeline/execute/bisect.hpp"
#include "pipeline/prepare/workload.hpp"

namespace paceline {

struct Errand {
  enum class Kind { run, probe, build, ab, bisect, clean };  // stored, so only add at the end

  Kind kind = Kind::run;
  Request request;  // as typed
  Sides sides;      // of ab
  Judging judging;
  std::set<Verdict> fail_on;  // like the next, kept for --resume
  Strings compares;
  BisectRequest bisect;
  Settings harness_options;  // as in a Plan
  std::string place;         // SUITE/NAME on a device, if not the benchmark's own

  Strings finished;    // the names of cases to leave out
  std::string ticket;  // names the folder of a job array
  int machines = 1;    // that share the error rate
  int jobs = 1;        // of an array

  std::map<std::string, std::vector<PlayedRound>> played;  // the rounds of open cases, by name
  std::map<std::string, Result> open_results;              // the same for a run

  // Those that it builds: both sides', or the one.
  std::vector<Request*> requests();
};

void to_json(Json& json, const Errand& errand);
void from_json(const Json& json, Errand& errand);

// Unlike JSON's text, this keeps bytes that are not UTF-8.
std::string errand_to_bytes(const Errand& errand);
Errand errand_from_bytes(const std::string& bytes);

// For a file and a job's environment: the errand without its secrets, and NAME=VALUE with them.
struct SealedErrand {
  std::string bytes;
  std::string variable;
};

SealedErrand seal_errand(const Errand& errand);

// Takes that variable out of this process's environment.
Errand unseal_errand(const std::string& bytes);

// A run, a build or a comparison whose programs are built.
struct PreparedJob {
  Plan plan;
  event::Prepared announcement;
  std::vector<Workload> workloads;  // which keep those programs as they are
};
PreparedJob prepare_errand(const Errand& errand, Context& context);

// The cases that stay keep their share of the budget. `is_kept` gets names with masks.
void keep_cases(Plan& plan, const std::function<bool(const std::string&)>& is_kept);

// On the context's host.
void execute_errand(const Errand& errand, const Plan& plan, Context& context,
                    const EventSink& events);

// All of it. The events have no secrets.
void perform_errand(const Errand& errand, Context& context, const EventSink& events);

}  // namespace paceline
