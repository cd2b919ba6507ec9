// The benchmarks that operands stand for, and the cases that are chosen of them.
#pragma once

#include <any>
#include <memory>
#include <set>
#include "kinds/operand.hpp"
#include "model/description.hpp"
#include "projects/project.hpp"

namespace paceline {

// A benchmark on one back end, in one variant.
struct Implementation {
  Column column;
  Program program;           // of one that is yet to be built, only the driver
  std::any build;            // what its kind will build it from; empty if the program is there
  bool has_threads = false;  // --threads reaches it
};

struct Benchmark {
  const Kind* kind = nullptr;  // that prepares it
  BenchmarkInfo info;          // its name is the benchmark's in results
  std::string origin;          // the WHAT, for messages
  std::string file;            // tells it from another file's benchmark of the same name
  std::vector<Implementation> implementations;
  Selector selector;  // the parameters and the back end that a case's name gave
  std::optional<double> margin;
  bool is_built_in = false;

  // False if it is only one of a suite, or has back ends to spare. Otherwise, what keeps it from
  // running is a failure, and not a reason to leave it out.
  bool is_required = true;

  // Where a name is a file's followed by an entry point's: the length of the first. The sides of a
  // comparison may differ in either part.
  std::size_t file_name_length = 0;

  bool declares(const std::string& param) const {
    return info.params.contains(param) || info.fixed_params.contains(param);
  }
};

struct Listing {
  std::vector<Benchmark> benchmarks;
  std::vector<BenchmarkInfo>
      sweeps;                    // the parameters that kinds have fixed already, with all values
  std::vector<Result> failures;  // what did not build, or could not say what it holds
  Settings revisions;            // of the projects that were built, by suite
  Settings fetched_revisions;    // of those with a `git` source, for the record
  std::set<std::string> reached_settings;  // by those builds
  UseLocks use_locks;
};

// The cases that share an implementation, and so a program.
struct CaseGroup {
  const Benchmark* benchmark;
  const Implementation* implementation;
  std::vector<CaseId> cases;

  // Preparing sets one of these, or neither for a group that is left out.
  std::shared_ptr<const Program> program;
  std::optional<Result> failure;  // of each case

  const Column& column() const { return implementation->column; }
  void fail(const std::string& message) {
    failure = {.status = Status::failed, .message = message};
  }
};

inline Result build_failure(const CaseId& id, const std::string& errors, const fs::path& log) {
  return {
      .id = id, .status = Status::failed, .message = "it does not build:\n" + errors, .log = log};
}

}  // namespace paceline
