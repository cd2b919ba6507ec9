// What measuring one case on one machine gave.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "model/case_id.hpp"

namespace paceline {

// Stands for a number that is not known. Files hold it as null.
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

inline constexpr const char* local_machine = "local";
inline constexpr const char* throttled_flag = "the GPU was throttled";
inline constexpr const char* crowded_flag = "it often waited for a core: the machine was busy";
inline constexpr const char* shared_gpu_flag =
    "another process used the GPU, and its work may be in the time";
inline constexpr const char* old_harness_flag =
    "it had the first-call check only: build it again with this version's harness";

// Stands before a failure's command, wherever that is shown.
inline constexpr const char* repeat_label = "repeat: ";

enum class Status { ok, wrong, failed, timeout, skipped };
enum class Better { lower, higher, unknown };

struct Metric {
  std::string name = "time";
  std::string unit = "s";  // times are seconds per call
  Better better = Better::lower;
  double value = no_value;  // the median of the samples
  std::vector<double> samples;
  // How many of the samples each process took, where `run` has spread several over its time.
  std::vector<std::int64_t> processes;
};

// An element passes if |got - expected| <= absolute + relative * |expected|.
struct Tolerance {
  std::string array;
  double relative = 0;
  double absolute = 0;
};

inline constexpr const char* memory_level = "memory";

// What `paceline probe` had measured of the device that a case ran on. Zero where it has nothing.
struct Ceiling {
  std::string level;  // the smallest that holds the case's arrays: L1, L2, L3 or memory
  double bytes_per_second = 0;
  std::string type;  // f32 or f64
  double flops_per_second = 0;
};

// The ceiling that allows a case the least speed, and how much of that speed it has.
struct Bound {
  bool is_arithmetic = false;
  std::string name;  // the level or the type
  double share = 0;
};

struct Result {
  CaseId id;
  std::string machine = local_machine;
  std::string device;
  Status status = Status::ok;
  std::string message;              // why the status is not ok
  bool bad_input = false;           // it failed because the benchmark refused a parameter or a file
  std::optional<bool> verified;     // empty where there is no reference
  std::vector<Metric> metrics;      // the main one first; none unless the status is ok
  std::optional<double> bytes;      // per call
  std::optional<double> flops;      // per call
  std::optional<double> footprint;  // its arrays' bytes, if the time is of work on them alone
  std::optional<Ceiling> ceiling;
  Params facts;  // what the benchmark recorded with c.fact

  std::vector<std::string> flags;    // reasons to doubt the time, each a short sentence
  std::optional<bool> steady;        // false if the budget ended before the median settled
  bool is_open = false;              // more processes were to come, and --resume adds them
  double reference_loop = no_value;  // the best of its times between the processes, in seconds
  std::vector<Tolerance> tolerances;
  std::optional<std::int64_t> spoilings;  // that --audit made, and the check caught
  std::int64_t batch = 0;                 // calls per sample; 0 if unknown
  std::string clock;                      // "host" or "device"; empty if unknown
  std::string command;                    // a shell line that repeats the case
  std::string log;   // the file with the compiler's or the program's output, if any
  std::string node;  // of a cluster

  // How far the check went. Only paceline's harness tells.
  std::optional<std::int64_t> checked_calls;
  std::vector<std::string> checked_inputs;  // the kinds of input that were tried
  std::vector<std::string> fixed_inputs;    // the arrays whose values were never varied

  const Metric* metric(const std::string& name) const;
  std::optional<Bound> bound() const;
  bool has_doubtful_time() const;  // it has a flag that is about the time, and not the check
  bool is_failure() const { return status != Status::ok && status != Status::skipped; }
};

const char* to_string(Status status);
const char* to_string(Better better);

}  // namespace paceline
