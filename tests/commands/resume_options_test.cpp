#include <fmt/format.h>

#include "store/store.hpp"
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class ResumeOptions : public CommandTest {
 protected:
  // Interrupts the command at its first call.
  void leave_unfinished(const std::string& arguments) const {
    folder.script("stop", "[ -e go ] || { touch go; kill -INT $(cat self); sleep 600; }");
    output_of("echo $$ >self; exec paceline " + arguments + " --driver command ./stop", 130);
  }

  Json stored_request() const {
    Store store(Workdir::store_file_in(workdir));
    return Json::parse(store.request(store.resolve("last"))).at("errand").at("request");
  }
};

TEST_F(ResumeOptions, ALimitThatEqualsTheDefaultIsObeyed) {
  leave_unfinished("run --once --timeout 99");
  output_of("paceline run --resume --timeout 120");
  EXPECT_EQ(stored_request()["timeout"], 120);
}

TEST_F(ResumeOptions, ALimitThatIsNotGivenStays) {
  leave_unfinished("run --once --timeout 99");
  output_of("paceline run --resume");
  EXPECT_EQ(stored_request()["timeout"], 99);
}

TEST_F(ResumeOptions, AnotherValueIsRefusedEvenIfItIsTheDefault) {
  leave_unfinished("run --once --seed 5 --warmup 1");
  for (const char* option : {"--seed 1", "--warmup 0", "--seed 6"}) {
    EXPECT_THAT(refusal_of(fmt::format("paceline run --resume {}", option)),
                HasSubstr("had other operands or options"));
  }
  EXPECT_EQ(json_of("paceline run --resume --seed 5")["seed"], 5);
}

TEST_F(ResumeOptions, AnotherMarginOrSideIsRefused) {
  leave_unfinished("ab --margin 5 --new env.A=1");
  for (const char* option : {"--margin 2", "--new env.A=2", "--metric user_time"}) {
    EXPECT_THAT(refusal_of(fmt::format("paceline ab --resume {}", option)),
                HasSubstr("had other operands or options"));
  }
}

}  // namespace
}  // namespace paceline::test
