// What paceline asks paceline-worker to measure.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/command.hpp"
#include "model/metric_pattern.hpp"
#include "model/played_round.hpp"
#include "model/run.hpp"
#include "stats/repetition.hpp"

namespace paceline {

inline constexpr double default_timeout_seconds = 120;
inline constexpr double default_seconds_per_pair = 5;

struct Program {
  std::string driver = native_driver;
  Command command;

  // native
  std::string device;  // as given to --device
  // Of the cached references' files; empty for no cache. An absolute one outlasts the command. A
  // bare name is put into a folder that ends with the worker.
  std::string reference_prefix;
  bool slow_start = false;  // one process should serve many cases
  bool shares_gpu = false;  // its times may include other processes' work

  std::int64_t listed_cases = 0;  // all the benchmarks that it has, selected or not

  // command
  std::string prepare;  // a shell command to run before each call
  int warmup = 0;
  OutputReading reading;

  std::string launched;  // the executable, where the command starts with a loader or an emulator
  bool is_named_by_content = false;  // as the executables are that paceline builds for its harness
  std::string compute_sanitizer;     // the tool to run it under; empty for none

  const std::string& executable() const {
    return launched.empty() ? command.argv.front() : launched;
  }

  // With that directory, unless it has one.
  Program in_folder(const std::string& folder) const {
    Program placed = *this;
    if (command.directory.empty()) placed.command.directory = folder;
    return placed;
  }
  bool operator==(const Program&) const = default;
};

// What a program must be asked, where it will run, before there can be a plan.
struct Query {
  enum class Kind { description, device };

  Kind kind = Kind::description;
  Program program;
  double timeout = default_timeout_seconds;
};

struct Task {
  std::size_t program = 0;
  CaseId id;
  std::string own_name;         // of the benchmark, inside its program
  bool declares_cache = false;  // its parameter `cache` is its own, and is not --cache
};

struct Pair {
  Task base;
  Task next;
  double margin = 0.02;
  std::vector<PlayedRound> played;  // before --resume
};

// A step of a bisection, in place of a verdict: on which side of half this log ratio is the pair?
struct Shift {
  double log_ratio = 0;
  std::size_t commits = 0;  // 0: no bisection
};

// It has tasks, which are measured one by one, or pairs, which are measured in rounds.
struct Plan {
  std::vector<Program> programs;
  std::vector<Task> tasks;
  std::vector<Pair> pairs;
  std::map<std::string, Result> open_results;  // of tasks, by name, from before --resume

  std::uint64_t seed = default_seed;  // of the inputs
  double budget = 0;                  // seconds for all cases; 0 for the default
  double listing_seconds = 0;         // of those, that programs took to list their cases
  bool announces_overrun = true;      // false if the budget is not the user's
  Repetition repetition;              // for commands, in place of the budget
  double timeout = default_timeout_seconds;
  bool once = false;
  Settings harness_options;  // further fields of `open`, which harness/core/options.hpp reads
  std::string log_folder;

  std::string metric;            // that pairs are judged by, as given to --metric
  std::int64_t case_count = 1;   // of the whole command, which the error rate is shared among
  std::uint64_t order_seed = 0;  // of the coin tosses
  Shift shift;

  bool waits_for_lock = true;    // while another command measures on the machine
  bool sanitize = false;         // a sanitizer's finding makes a case wrong
  std::string reference_folder;  // in which the worker makes its own, for references
};

}  // namespace paceline
