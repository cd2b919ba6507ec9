// One round of some contests: fresh processes for both sides, in random order, and one observation
// for each contest.
#pragma once

#include <array>
#include <random>
#include <span>

#include "worker/paired_case.hpp"

namespace paceline {

// Those that can share their processes come together, in the order given.
std::vector<std::vector<PairedCase*>> group_for_rounds(
    const std::vector<PairedCase*>& paired_cases);

// For the contests of one group.
class PairedRound {
 public:
  PairedRound(const Plan& plan, const World& world, std::mt19937_64& chance)
      : plan_(&plan), world_(&world), chance_(&chance) {}

  // Plays the first of them; the others are to follow.
  void play(std::span<PairedCase* const> to_come);

 private:
  struct Player {
    bool is_base;
    std::size_t program = 0;
    std::unique_ptr<Session> session;
    std::vector<double> samples;
    std::int64_t calls = 0;
    double seconds = 0;         // in slices
    double queued_seconds = 0;  // of those, waiting for a core
    bool is_cut_short = false;
  };

  using Order = std::array<Player*, 2>;

  void start(Player& player, const Task& task);
  void open(Player& player, std::span<PairedCase* const> to_come);
  void sample(Player& player, PairedCase& paired);
  void take_turns(const Order& order, std::span<PairedCase* const> to_come);
  PlayedRound outcome(const PairedCase& paired) const;

  const Plan* plan_;
  const World* world_;
  std::mt19937_64* chance_;
  Player base_{.is_base = true};
  Player next_{.is_base = false};
  Player* at_work_ = nullptr;
};

}  // namespace paceline
