// One round of some pairs: fresh processes for both sides, in random order, and one observation
// for each pair.
#pragma once

#include <array>
#include <random>
#include <span>

#include "worker/paired_case.hpp"

namespace paceline {

// Groups the pairs that can share their processes, keeping their order.
std::vector<std::vector<PairedCase*>> group_for_rounds(
    const std::vector<PairedCase*>& paired_cases);

// For the pairs of one group.
class PairedRound {
 public:
  PairedRound(const Plan& plan, const Platform& platform, std::mt19937_64& random)
      : plan_(&plan), platform_(&platform), random_(&random) {}

  // Measures the first of these pairs. The others follow in later calls, and may share its
  // processes.
  void measure(std::span<PairedCase* const> to_come);

 private:
  struct SideRun {
    bool is_base;
    std::size_t program = 0;
    std::unique_ptr<Session> session;
    std::vector<double> samples;
    std::int64_t calls = 0;
    double seconds = 0;         // in slices
    double queued_seconds = 0;  // of those, waiting for a core
    bool is_cut_short = false;
  };

  using Order = std::array<SideRun*, 2>;

  void start(SideRun& side, const Task& task);
  void open(SideRun& side, std::span<PairedCase* const> to_come);
  void sample(SideRun& side, PairedCase& paired);
  void alternate(const Order& order, std::span<PairedCase* const> to_come);
  PlayedRound outcome(const PairedCase& paired) const;

  const Plan* plan_;
  const Platform* platform_;
  std::mt19937_64* random_;
  SideRun base_{.is_base = true};
  SideRun next_{.is_base = false};
  SideRun* current_ = nullptr;
};

}  // namespace paceline
