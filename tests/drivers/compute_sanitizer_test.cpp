#include <gmock/gmock.h>

#include "drivers/driver.hpp"
#include "drivers/session.hpp"
#include "process/files.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Stands for the tool and the program under it. A test sets $status and $summary by $tool.
constexpr const char* fake_compute_sanitizer = R"sh(
tool=$2 status=ok summary='ERROR SUMMARY: 0 errors'
echo "$*" >>"$0.calls"
echo '========= COMPUTE-SANITIZER'
. "$0.behaviour"
printf 'no line break'
echo '{"device":"GPU","checks":2,"event":"device"}'
[ $status != ok ] || echo '{"verified":true,"checks":2,"first_call":3,"event":"ready"}'
echo "{\"status\":\"$status\",\"message\":\"as scripted\",\"event\":\"ended\"}"
echo "========= $summary"
)sh";

class ComputeSanitizer : public testing::Test {
 protected:
  std::string outcome_of(const std::string& behaviour) {
    folder.write("tool.behaviour", behaviour);
    session = sessions_for({.timeout = 60})(
        {.command = {{"./program"}},
         .compute_sanitizer = folder.script("tool", fake_compute_sanitizer)});
    try {
      session->open({.own_name = "a"}, {.once = true, .sanitize = true});
      return "ok";
    } catch (const CaseEnded& ended) {
      return std::string(to_string(ended.status)) + ": " + ended.what();
    }
  }

  test::TempDir folder;
  std::unique_ptr<Session> session;
};

TEST_F(ComputeSanitizer, ACleanCaseHasPassedAllThreeTools) {
  EXPECT_EQ(outcome_of(""), "ok");
  const auto under = [](const std::string& tool) {
    return AllOf(HasSubstr("--tool " + tool), HasSubstr("./program open benchmark=a"),
                 HasSubstr("sanitize=1"), HasSubstr("once=1"));
  };
  EXPECT_THAT(split(trim(read_file(folder.path() / "tool.calls")), '\n'),
              testing::ElementsAre(under("memcheck"), under("initcheck"), under("racecheck")));
  EXPECT_EQ(session->facts().result.verified, true);
  EXPECT_EQ(session->facts().result.device, "GPU");
  EXPECT_EQ(session->sample(0).metrics.at(0).samples.at(0), 3);
}

TEST_F(ComputeSanitizer, AFindingComesBeforeTheWrongAnswerThatItCauses) {
  EXPECT_EQ(outcome_of("status=wrong; [ $tool != racecheck ] || echo '========= Error: Race "
                       "reported between Write access at k()+0x10 in k.cu:9'"),
            "wrong: compute-sanitizer racecheck: a race in shared memory at k.cu:9");
  EXPECT_THAT(session->facts().result.command, HasSubstr("--tool racecheck"));
  EXPECT_THAT(session->take_output(), HasSubstr("Race reported between"));
  EXPECT_EQ(outcome_of("status=wrong"), "wrong: as scripted");
}

TEST_F(ComputeSanitizer, ACaseThatAToolCouldNotCheckIsNotOk) {
  EXPECT_EQ(outcome_of("summary='Error: Device not supported'"),
            "failed: compute-sanitizer memcheck did not pass it: Error: Device not supported");
  EXPECT_THAT(outcome_of("exit 3"), HasSubstr("failed: the benchmark under compute-sanitizer"));
}

}  // namespace
}  // namespace paceline
