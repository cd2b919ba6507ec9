// The fixture of the tests of paired rounds. It checks that every pair ends once.
#pragma once

#include <gmock/gmock.h>

#include <cmath>

#include "worker/scripted_platform.hpp"

namespace paceline::test {

class Paired : public testing::Test, public PairedPlatform {
 protected:
  void TearDown() override {
    EXPECT_EQ(verdicts.size(), plan.pairs.size());
    EXPECT_EQ(late_verdicts, 0);
    EXPECT_EQ(alive, 0);
  }

  std::vector<Trial> round_trials(const std::string& benchmark) const {
    std::vector<Trial> found;
    std::ranges::copy_if(trials, std::back_inserter(found), [&](const Trial& trial) {
      return !trial.options.check && trial.benchmark == benchmark;
    });
    return found;
  }

  // With no margin, equal sides are never proven the same.
  void add_endless_pair(const std::string& name) {
    add_pair(name);
    plan.pairs.back().margin = 0;
  }

  void start_slowly() {
    for (Program& program : plan.programs) program.slow_start = true;
  }

  void expect_failed(std::size_t index, const std::string& note) const {
    const CaseVerdict& verdict = verdicts.at(index);
    EXPECT_EQ(verdict.verdict, Verdict::failed);
    EXPECT_THAT(verdict.note, testing::HasSubstr(note));
    for (const double number : {verdict.ratio, verdict.low, verdict.high, verdict.next}) {
      EXPECT_TRUE(std::isnan(number));
    }
  }
};

}  // namespace paceline::test
