// One round of some contests: fresh processes for both sides, in random order, and one observation
// for each contest.
#pragma once

#include <array>
#include <random>

#include "measure/contest.hpp"

namespace paceline {

class PairedRound {
 public:
  PairedRound(const Plan& plan, const World& world, std::mt19937_64& chance)
      : plan_(&plan), world_(&world), chance_(&chance) {}

  // Contests with the same two slow-starting programs share processes if they follow each other.
  void play(Contest& contest);

 private:
  struct Player {
    bool is_base;
    std::size_t program = 0;
    std::unique_ptr<Session> session;
    std::vector<double> samples;
  };

  using Order = std::array<Player*, 2>;

  void start(Player& player, const Task& task);
  void sample(Player& player, Contest& contest);
  void take_turns(const Order& order, Contest& contest);

  const Plan* plan_;
  const World* world_;
  std::mt19937_64* chance_;
  Player base_{.is_base = true};
  Player next_{.is_base = false};
  Player* at_work_ = nullptr;
};

}  // namespace paceline
