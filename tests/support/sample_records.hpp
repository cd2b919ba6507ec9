// Results, runs and comparisons for tests of formats, the store and reports.
#pragma once

#include <string>
#include <utility>

#include "model/comparison.hpp"
#include "model/error.hpp"

namespace paceline::test {

// The message of the UserError that `work` throws.
template <typename Work>
std::string user_error_of(Work work) {
  try {
    work();
  } catch (const UserError& error) {
    return error.what();
  }
  return "no error";
}

// Checked, with a spread of 1%.
inline Result timed_result(CaseId id, double seconds) {
  Result result{.id = std::move(id), .verified = true};
  result.metrics = {{.value = seconds, .samples = {0.98 * seconds, seconds, 1.02 * seconds}}};
  return result;
}

inline CaseVerdict judged_case(const std::string& benchmark, Verdict verdict, double ratio) {
  return {.id = {benchmark, {}, "omp"},
          .base = 1e-3,
          .next = 1e-3 * ratio,
          .verdict = verdict,
          .ratio = ratio,
          .low = ratio - 0.01,
          .high = ratio + 0.01,
          .rounds = 37};
}

// In these four, no field has its default value.
inline Details full_details() {
  return {.errors = {{"y", 4e-7, 1e-7, 2.5e-8}},
          .precision = AllowedPrecision{"tf32", "f32"},
          .arithmetic = {"f32", "tf32"},
          .launch_floor = 1.9e-6,
          .level = "L2",
          .kernels = {{"scale<float>", 2, 256, 128, 96, 48 << 10, 0.25}},
          .gpu = GpuReadings{"580.65", 1.98e9, 2.619e9, 412, 2.1e-3}};
}

inline Provenance full_provenance() {
  return {.name = "baseline",
          .started = "2026-12-25T10:00:00Z",
          .complete = false,
          .machines = {{"node", {"host", "Linux", "x86_64", "Xeon", 8, 1LL << 35}}},
          .toolchain = {{"cxx", "g++ 12"}},
          .environment = {{"X", "1"}},
          .revision = "abc123-dirty",
          .command_line = "paceline run stream",
          .seed = ~0ULL,
          .repository = "https://example.org/a/b"};
}

inline Run full_run() {
  const Result good{
      .id = {"stream/triad", {{"n", 1LL << 40}, {"type", "f64"}, {"a", 2.0}}, "omp", "tuned"},
      .machine = "node",
      .device = "Xeon",
      .verified = true,
      .metrics = {{"time", "s", Better::lower, 0.1, {0.05, 0.1, 0.3}, {2, 1}},
                  {"rate", "items/s", Better::higher, 7, {7}}},
      .bytes = 24e6,
      .flops = 2e6,
      .footprint = 16e6,
      .ceiling = Ceiling{"L3", 1e11, "f64", 5e10},
      .facts = {{"capacity", 32768}},
      .details = full_details(),
      .doubts = {{"throttled"}},
      .steady = false,
      .tolerances = {{"y", 1e-7, 1e-9}},
      .spoilings = 4,
      .batch = 64,
      .clock = "host",
      .command = "./triad",
      .log = "/logs/triad.log",
      .node = "n1",
      .checked_calls = 312,
      .checked_inputs = {"declared", "signed"},
      .fixed_inputs = {"index"}};
  const Result bad{.id = {"sum", {}, "cuda"},
                   .status = Status::wrong,
                   .message = "y[3] is nan",
                   .bad_input = true,
                   .verified = false};
  return {full_provenance(), {good, bad}};
}

inline Comparison full_comparison() {
  const CaseVerdict open{.id = {"parse", {{"n", 4}}, "gbench", "tuned"},
                         .machine = "node",
                         .metric = "rate",
                         .unit = "GB/s",
                         .base = 4,
                         .next = 2,
                         .ratio = 2,
                         .low = 0.5,
                         .high = 3,
                         .rounds = 9,
                         .note = "uneven",
                         .seconds = 1.5,
                         .seconds_needed = 12,
                         .base_command = "./old",
                         .next_command = "./new",
                         .node = "n1",
                         .calls = 450,
                         .statistic = Statistic::mean,
                         .allowance = 0.5,
                         .played = {{4, 2, 3, 1, 50, true, true, 0.25}},
                         .base_details = full_details(),
                         .next_details = full_details(),
                         .less_accurate = AccuracyLoss{"y", 1e-7, 1e-3},
                         .is_at_launch_floor = true};
  const CaseVerdict crashed{.id = {"crash", {}, "gbench"}, .verdict = Verdict::failed};
  return {.about = full_provenance(),
          .paired = true,
          .margin = 0.01,
          .base = {"main", {{"rev", "main"}}},
          .next = {"HEAD", {{"rev", "HEAD"}}},
          .cases = {open, crashed},
          .warnings = {"the budget ended"}};
}

}  // namespace paceline::test
