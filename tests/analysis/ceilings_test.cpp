#include "analysis/probe_readings.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/sample_records.hpp"

namespace paceline::test {
namespace {

const Machine& probed_machine() {
  static const Machine machine{.cpu = "Xeon", .cores = 2};
  return machine;
}

// Each takes one second on one thread of the Xeon.
Result one_second(const std::string& benchmark, Params params) {
  Result result = timed_result({benchmark, std::move(params), "serial"}, 1);
  result.device = "Xeon, 1 thread";
  return result;
}

Result bandwidth_reading(const std::string& level, double rate, std::int64_t capacity = 0) {
  Result result = one_second("probe/bandwidth", {{"level", level}});
  result.bytes = rate;
  result.facts = {{"capacity", capacity}};
  return result;
}

Result peak_reading(const std::string& type, double rate) {
  Result result = one_second("probe/peak", {{"type", type}});
  result.flops = rate;
  return result;
}

Run probe_of(std::vector<Result> results) {
  return {{.machines = {{local_machine, probed_machine()}}}, std::move(results)};
}

Run whole_probe() {
  return probe_of({bandwidth_reading("L1", 400, 1000), bandwidth_reading("L2", 100, 10'000),
                   bandwidth_reading("memory", 10), bandwidth_reading("memory", 20),
                   peak_reading("f32", 80), peak_reading("f64", 40)});
}

Result work_of(double footprint, double bytes, double flops, const std::vector<Run>& probes,
               Params params = {{"type", "f64"}}) {
  Result result = one_second("work", std::move(params));
  result.footprint = footprint;
  result.bytes = bytes;
  result.flops = flops;
  result.ceiling = Ceilings(probes, local_machine, probed_machine()).of(result);
  return result;
}

TEST(Ceilings, TheLevelIsTheSmallestThatHoldsTheArrays) {
  EXPECT_EQ(work_of(1000, 10, 0, {whole_probe()}).bound()->name, "L1");
  EXPECT_EQ(work_of(1001, 10, 0, {whole_probe()}).bound()->name, "L2");
  const Bound large = work_of(10'001, 10, 0, {whole_probe()}).bound().value();
  EXPECT_EQ(large.name, "memory");
  EXPECT_DOUBLE_EQ(large.share, 0.5);
  EXPECT_EQ(work_of(8, 10, 0, {whole_probe()}, {{"cache", "cold"}}).bound()->name, "memory");
}

TEST(Ceilings, TheBoundIsTheCeilingThatAllowsTheLeastSpeed) {
  const Bound bound = work_of(1e6, 10, 30, {whole_probe()}).bound().value();
  EXPECT_TRUE(bound.is_arithmetic);
  EXPECT_EQ(bound.name, "f64");
  EXPECT_DOUBLE_EQ(bound.share, 0.75);
  EXPECT_FALSE(work_of(1e6, 10, 30, {whole_probe()}, {}).bound()->is_arithmetic);
}

Run probe_with_matrix_units() {
  Run probe = whole_probe();
  for (const auto& [precision, rate] : {std::pair{"tf32", 400.0}, {"f16", 800.0}, {"", 60.0}}) {
    Result& result = probe.results.emplace_back(one_second("probe/matrix", {}));
    if (*precision != 0) result.id.params["precision"] = precision;
    result.flops = rate;
  }
  return probe;
}

// Such as "0.5 of f16". It moves 2 bytes, a tenth of what memory can.
std::string share_of(const Details& details, double flops, const Run& probe, Params params = {}) {
  Result result = work_of(1e6, 2, flops, {}, std::move(params));
  result.details = details;
  result.ceiling = Ceilings({probe}, local_machine, probed_machine()).of(result);
  const std::optional<Bound> bound = result.bound();
  return bound ? fmt::format("{} of {}", bound->share, bound->name) : "none";
}

TEST(Ceilings, ThePeakIsTheFirstOfTheCasesTypesThatItDoesNotExceed) {
  const paceline::Run probe = probe_with_matrix_units();
  EXPECT_EQ(share_of({.arithmetic = {"f16"}}, 600, probe, {{"type", "f32"}}), "0.75 of f16");
  EXPECT_EQ(share_of({.arithmetic = {"f32", "tf32"}}, 40, probe), "0.5 of f32");
  EXPECT_EQ(share_of({.arithmetic = {"f32", "tf32"}}, 200, probe), "0.5 of tf32");
  EXPECT_EQ(share_of({.arithmetic = {"f32", "tf32"}}, 500, probe), "1.25 of tf32");
  EXPECT_EQ(share_of({}, 30, probe, {{"type", "c128"}}), "0.5 of f64");
}

TEST(Ceilings, NoOtherCeilingStandsInForAPeakThatWasNotProbed) {
  EXPECT_EQ(share_of({.arithmetic = {"f16"}}, 600, whole_probe()), "none");
  EXPECT_EQ(share_of({.arithmetic = {"f32", "tf32"}}, 200, whole_probe()), "none");
  EXPECT_EQ(share_of({}, 40, whole_probe(), {{"type", "bf16"}}), "none");
  EXPECT_EQ(share_of({.arithmetic = {"bf16"}}, 4, whole_probe()), "0.1 of memory");
}

TEST(Ceilings, TheLevelThatTheHarnessNamesCounts) {
  EXPECT_EQ(share_of({.level = "L2"}, 0, whole_probe()), "0.02 of L2");
  const auto without_caches = probe_of({bandwidth_reading("memory", 20), peak_reading("f32", 80)});
  EXPECT_EQ(share_of({.level = "L2"}, 4, without_caches), "none");
  EXPECT_EQ(share_of({.level = "L2"}, 40, without_caches), "0.5 of f32");
}

TEST(Ceilings, TheHighestOfSeveralProbesCounts) {
  const std::vector<paceline::Run> probes{probe_of({bandwidth_reading("memory", 5)}),
                                          whole_probe()};
  EXPECT_DOUBLE_EQ(work_of(1e6, 10, 0, probes).ceiling->bytes_per_second, 20);
}

TEST(Ceilings, AFlaggedOrUncheckedReadingSetsNone) {
  Result flagged = bandwidth_reading("memory", 1e6);
  flagged.doubts = {{"at the empty-loop floor"}};
  Result unchecked = bandwidth_reading("memory", 1e6);
  unchecked.verified.reset();
  EXPECT_FALSE(work_of(1e6, 10, 0, {probe_of({flagged, unchecked})}).ceiling);
}

TEST(Ceilings, MemoryDoesNotStandInForAFlaggedCache) {
  paceline::Run probe = whole_probe();
  probe.results[0].doubts = {{"preempted"}};
  EXPECT_FALSE(work_of(100, 10, 0, {probe}).ceiling);
  EXPECT_EQ(work_of(100, 10, 0, {probe, whole_probe()}).ceiling->level, "L1");
}

TEST(Ceilings, AProbeOfOtherHardwareDoesNotApply) {
  paceline::Run other_cores = whole_probe();
  other_cores.about.machines[local_machine].cores = 4;
  paceline::Run other_device = whole_probe();
  for (Result& result : other_device.results) result.device = "Xeon, 2 threads";
  EXPECT_FALSE(work_of(1e6, 10, 0, {other_cores, other_device}).ceiling);
}

}  // namespace
}  // namespace paceline::test
