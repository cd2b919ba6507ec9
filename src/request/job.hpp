// One machine's part of a command. It is a plain value, so that it can be carried out here, on an
// ssh host or in Slurm, and be stored for --resume.
#pragma once

#include <set>
#include <variant>
#include "formats/json.hpp"
#include "request/sides.hpp"

namespace paceline {

struct Judging {
  std::optional<double> margin;  // a fraction
  std::string metric;
};

struct VerdictOptions {
  Judging judging;
  std::set<Verdict> fail_on;
  Strings compares;  // the runs that `run` is compared with
};

struct RunWork {
  bool is_probe = false;
};

struct BuildWork {};

struct AbWork {
  Sides sides;
};

struct BisectWork {
  std::string good;
  std::string bad;
  std::string repository;  // with `build_command`: a compiler's or a runtime's, not the benchmark's
  std::string build_command;
};

struct CleanWork {};

// What was measured before --resume, by the names of cases.
struct Progress {
  Strings finished;
  std::map<std::string, std::vector<PlayedRound>> played;  // of a comparison's open cases
  std::map<std::string, Result> open_results;              // of a run's

  bool is_empty() const { return finished.empty() && played.empty() && open_results.empty(); }
};

struct Job {
  Request request;  // as typed
  std::variant<RunWork, BuildWork, AbWork, BisectWork, CleanWork> work;
  VerdictOptions verdicts;

  std::string id;      // from `new_job_id`
  int machines = 1;    // that share the error rate
  int array_size = 1;  // in Slurm
  Progress progress;

  template <typename Work>
  bool is() const {
    return std::holds_alternative<Work>(work);
  }

  // The requests to build: two for a comparison, otherwise one.
  std::vector<Request> requests() const;

  // Of those and of the typed one.
  void change_requests(const std::function<void(Request&)>& change);
};

std::string new_job_id();

// It also reads the jobs that earlier releases stored.
void to_json(Json& json, const Job& job);
void from_json(const Json& json, Job& job);

// Unlike JSON's text, this keeps bytes that are not UTF-8.
std::string job_to_bytes(const Job& job);
Job job_from_bytes(const std::string& bytes);

// For a file and a Slurm job's environment: the job without its secrets, and NAME=VALUE with them.
struct SealedJob {
  std::string bytes;
  std::string variable;
};
SealedJob seal_job(const Job& job);

// Takes that variable out of this process's environment.
Job unseal_job(const std::string& bytes);

}  // namespace paceline
