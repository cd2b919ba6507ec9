// What measuring one case on one machine gave.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "model/case_id.hpp"
#include "model/details.hpp"
#include "model/text.hpp"

namespace paceline {

// A reason to doubt a case's time or its check. Logic reads the code, and people read the text.
struct Doubt {
  // A doubt needs a code of its own only if some logic treats it differently from the others.
  enum class Code { other, throttled, crowded, shared_gpu, empty_loop, launch_floor, old_harness };

  std::string text;  // a short sentence
  Code code = Code::other;

  static Doubt of(Code code);

  // Files, events and the harness's replies hold the text alone. Only their reader calls this.
  static Doubt from_text(std::string text);

  bool operator==(const Doubt&) const = default;
};

Strings texts_of(const std::vector<Doubt>& doubts);

// Stands for a number that is not known. Files hold it as null.
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

// Whether it can be part of a ratio.
inline bool is_measurable(double value) {
  return std::isfinite(value) && value > 0;
}

inline constexpr const char* local_machine = "local";

// Printed before the command that repeats a failed case.
inline constexpr const char* repeat_label = "repeat: ";

enum class Status { ok, wrong, failed, timeout, skipped };
constexpr auto names_of(Status /*any*/) {
  return std::array{"ok", "wrong", "failed", "timeout", "skipped"};
}

enum class Better { lower, higher, unknown };
constexpr auto names_of(Better /*any*/) {
  return std::array{"lower", "higher", "unknown"};
}

// Of an enum that has `names_of`, which lists its words for files and messages in its own order.
template <typename Enum>
  requires requires(Enum value) { names_of(value); }
const char* to_string(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

// A cost is a value of which less is better: for a rate, the time for one item. This function also
// turns a cost back into the value.
inline double as_cost(double value, Better better) {
  return better == Better::higher ? 1 / value : value;
}

struct Metric {
  std::string name = "time";
  std::string unit = "s";  // times are seconds per call
  Better better = Better::lower;
  double value = no_value;  // the median of the samples
  std::vector<double> samples;
  // How many of the samples each process took, where `run` has spread several over its time.
  std::vector<std::int64_t> processes;

  static void list_fields(auto& field) {
    field.required("name", &Metric::name);
    field.required("unit", &Metric::unit);
    field.required("better", &Metric::better);
    field.optional("value", &Metric::value);
    field.optional("samples", &Metric::samples);
    field.sparse("processes", &Metric::processes);
  }
};

// An element passes if |got - expected| <= absolute + relative * |expected|.
struct Tolerance {
  std::string array;
  double relative = 0;
  double absolute = 0;

  static void list_fields(auto& field) {
    field.required("array", &Tolerance::array);
    field.required("relative", &Tolerance::relative);
    field.required("absolute", &Tolerance::absolute);
  }
};

inline constexpr const char* memory_level = "memory";

// The metric of a call's time after a flush, where a GPU's cache holds the data of the timed calls.
inline constexpr const char* cold_metric = "cold";

// What `paceline probe` had measured of the device that a case ran on. Zero where it has nothing.
struct Ceiling {
  std::string level;  // the smallest that holds the case's arrays: L1, L2, L3 or memory
  double bytes_per_second = 0;
  std::string type;  // of the arithmetic: f64, f32, tf32, f16, bf16 or fp8
  double flops_per_second = 0;

  static void list_fields(auto& field) {
    field.optional("level", &Ceiling::level);
    field.optional("bytes_per_second", &Ceiling::bytes_per_second);
    field.optional("type", &Ceiling::type);
    field.optional("flops_per_second", &Ceiling::flops_per_second);
  }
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
  std::optional<double> footprint;  // bytes of its arrays; empty if the timed work touches others
  std::optional<Ceiling> ceiling;
  Params facts;  // what the benchmark recorded with c.fact
  Details details;

  std::vector<Doubt> doubts;
  std::optional<bool> steady;        // false if the budget ended before the median settled
  bool is_open = false;              // more processes were to come, and --resume adds them
  double reference_loop = no_value;  // best seconds of a fixed loop that gauges the core
  std::vector<Tolerance> tolerances;
  std::optional<std::int64_t> spoilings;  // errors that --audit planted, and the check caught
  std::int64_t batch = 0;                 // calls per sample; 0 if unknown
  std::string clock;                      // "host" or "device"; empty if unknown
  std::string command;                    // a shell line that repeats the case
  std::string log;   // the file with the compiler's or the program's output, if any
  std::string node;  // the cluster's node that measured it

  // How far the check went. Only paceline's harness tells.
  std::optional<std::int64_t> checked_calls;
  std::vector<std::string> checked_inputs;  // the kinds of input that were tried
  std::vector<std::string> fixed_inputs;    // the arrays whose values were never varied

  const Metric* metric(const std::string& name) const;
  const Metric* main_metric() const;               // null unless the case is ok and has one
  double value_of(const std::string& name) const;  // no_value if it has no such metric
  std::optional<Bound> bound() const;
  bool has_doubt(Doubt::Code code) const;
  bool has_doubt_besides(Doubt::Code code) const;
  bool has_doubtful_time() const;  // a time at the launch floor is still what the call takes

  // A call that takes fewer seconds than this spends most of them on launching. 0 if that is not
  // known, or if launching is what the case is about.
  double launch_bound_below() const;

  // Gives it the doubt `launch_floor`, or takes that away, by its main metric's present value.
  void review_launch_floor();
  bool is_failure() const { return status != Status::ok && status != Status::skipped; }

  static void list_fields(auto& field) {
    field.flattened(&Result::id);
    field.optional("machine", &Result::machine);
    field.optional("device", &Result::device);
    field.required("status", &Result::status);
    field.optional("message", &Result::message);
    field.sparse("bad_input", &Result::bad_input);
    field.optional("verified", &Result::verified);
    field.optional("metrics", &Result::metrics);
    field.optional("bytes", &Result::bytes);
    field.optional("flops", &Result::flops);
    field.sparse("footprint", &Result::footprint);
    field.sparse("ceiling", &Result::ceiling);
    field.sparse("facts", &Result::facts);
    field.flattened(&Result::details);
    field.optional("flags", &Result::doubts);
    field.optional("steady", &Result::steady);
    field.sparse("open", &Result::is_open);
    field.sparse("reference_loop", &Result::reference_loop);
    field.optional("tolerances", &Result::tolerances);
    field.sparse("spoilings", &Result::spoilings);
    field.sparse("checked_calls", &Result::checked_calls);
    field.sparse("checked_inputs", &Result::checked_inputs);
    field.sparse("fixed_inputs", &Result::fixed_inputs);
    field.optional("batch", &Result::batch);
    field.optional("clock", &Result::clock);
    field.optional("command", &Result::command);
    field.optional("log", &Result::log);
    field.sparse("node", &Result::node);
  }
};

}  // namespace paceline
