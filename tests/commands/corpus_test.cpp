// Every wrong kernel of tests/corpus is caught, and no right one is.
#include <map>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Corpus : public CommandTest {
 protected:
  // The first word of a kernel's name says what is due.
  static std::string kind_of(const Json& result) {
    const std::string name = result["benchmark"];
    return name.substr(0, name.find('_'));
  }

  Json results_of(const std::string& options) const {
    const Finished finished = shell("paceline run " + shell_line({source_file("tests/corpus")}) +
                                    "/*.cpp --format json " + options);
    EXPECT_THAT(finished.output, Not(testing::IsEmpty())) << finished.errors;
    return Json::parse(finished.output)["results"];
  }

  static void expect_caught(const Json& result) {
    EXPECT_EQ(result["status"], "wrong");
    EXPECT_TRUE(result["metrics"].empty());
    EXPECT_THAT(" " + result["message"].get<std::string>() + " ",
                testing::ContainsRegex("[^a-z_](x|y|z|matrix|workspace)[^a-z_]"));
  }

  static void expect_passed(const Json& result) {
    EXPECT_EQ(result["status"], "ok");
    EXPECT_EQ(result["verified"], true);
  }

  static void expect_fresh_state(const Json& result) {
    expect_passed(result);
    EXPECT_EQ(result["batch"], 1);
    EXPECT_THAT(result["flags"].dump(), HasSubstr("fresh state"));
  }

  // Chance may hide such a fault in one run, but hardly in two.
  void expect_caught_in_two_runs(const Json& first, const std::string& options) const {
    const std::string filter = " --budget 3 --filter ^" + first["benchmark"].get<std::string>();
    expect_caught(first["status"] == "ok" ? results_of(options + filter).at(0) : first);
  }

  void expect_as_due(const Json& result, const std::string& options) const {
    const std::string kind = kind_of(result);
    if (kind == "wrong") {
      expect_caught(result);
    } else if (kind == "racy") {
      expect_caught_in_two_runs(result, options);
    } else if (kind == "failed") {
      EXPECT_EQ(result["status"], "failed");
      EXPECT_THAT(result["message"].get<std::string>(), HasSubstr("negative"));
    } else if (kind == "quick") {
      expect_fresh_state(result);
    } else {
      EXPECT_EQ(kind, "right");
      expect_passed(result);
    }
  }

  // One kernel for each way in which a call must be repeated to show its fault.
  void expect_command_to_fail_too(const Json& result) const {
    const Strings repeated{"wrong_after_100_calls",     "wrong_cached_by_first_element",
                           "wrong_write_past_scratch",  "wrong_relu_f32",
                           "wrong_running_maximum_f32", "wrong_f16_long_sum"};
    if (std::ranges::count(repeated, result["benchmark"].get<std::string>()) == 0) return;
    const Finished finished = shell(result["command"]);
    EXPECT_NE(finished.exit.code, 0) << result["command"];
    EXPECT_THAT(finished.output, HasSubstr(R"("status":"wrong")"));
  }

  void expect_full_score(const std::string& options) const {
    std::map<std::string, int> counts;
    // Wrong kernels end early. Their budget is for 300 calls each, however busy the machine is.
    Json results = results_of(options + " --budget 300 --exclude '^(right|quick)'");
    for (const Json& right : results_of(options + " --budget 5 --filter '^(right|quick)'")) {
      results.push_back(right);
    }
    for (const Json& result : results) {
      SCOPED_TRACE(result["benchmark"].dump() + ": " + result["message"].dump());
      expect_as_due(result, options);
      expect_command_to_fail_too(result);
      ++counts[kind_of(result)];
    }
    EXPECT_GE(counts["wrong"], 30);
    EXPECT_GE(counts["right"], 20);
  }
};

TEST_F(Corpus, IsJudgedRightlyOnOneThread) {
  expect_full_score("-b serial");
}

TEST_F(Corpus, IsJudgedRightlyWithOpenMp) {
  expect_full_score("-b omp");
}

TEST_F(Corpus, IsJudgedRightlyWithOpenCl) {
  expect_full_score("-b opencl");
}

TEST_F(Corpus, IsJudgedRightlyWithOffloading) {
  expect_full_score("-b omp-target --cxx clang++-19");
}

}  // namespace
}  // namespace paceline::test
