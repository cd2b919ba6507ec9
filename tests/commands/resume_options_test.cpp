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
    return Json::parse(store.request(store.resolve("last"))).at("job").at("request");
  }
};

TEST_F(ResumeOptions, ALimitThatEqualsTheDefaultIsObeyed) {
  leave_unfinished("run --once --timeout 99");
  output_of("paceline run --resume --timeout 120");
  EXPECT_EQ(stored_request()["timeout"], 120);
}

TEST_F(ResumeOptions, ACaseThatWasBegunKeepsItsSamplesAndGetsMoreProcesses) {
  leave_unfinished("run 'sleep 0.01'");
  const Json before = json_of("paceline show last")["results"].at(0);
  EXPECT_EQ(before["open"], true);
  ASSERT_EQ(before["metrics"][0]["processes"].size(), 1);

  const Json results = json_of("paceline run --resume")["results"];
  ASSERT_EQ(results.size(), 2);
  EXPECT_FALSE(results[0].contains("open"));
  EXPECT_GE(results[0]["metrics"][0]["processes"].size(), 3);
  std::vector<double> samples = results[0]["metrics"][0]["samples"];
  samples.resize(before["metrics"][0]["samples"].size());
  EXPECT_EQ(Json(samples), before["metrics"][0]["samples"]);
}

TEST_F(ResumeOptions, FromAnotherFolderOperandsAndFlagsMeanWhatTheyMeant) {
  folder.write("inc/size.h", "#define SIZE 7\n");
  folder.write("other/inc/size.h", "#error the other folder's\n");
  folder.script("other/stop", "exit 1");
  folder.script("stop", "[ -e go ] || { touch go; kill -INT $(cat self); sleep 600; }");
  output_of("paceline init k && sed -i '1i #include <size.h>' k.cpp && cp k.cpp other");
  output_of(
      "echo $$ >self; exec paceline run ./stop k.cpp -p n=5 -p type=f32 -b serial,command --once "
      "--cxxflags -Iinc",
      130);

  output_of("cd other && paceline run --resume -o out.json");

  const Json results = Json::parse(read_file(folder.path() / "other/out.json"))["results"];
  ASSERT_EQ(results.size(), 2);
  for (const Json& result : results) EXPECT_EQ(result["status"], "ok") << result;
}

TEST_F(ResumeOptions, FromAnotherFolderItIsComparedWithTheFileThatWasMeant) {
  output_of("mkdir other && paceline run --driver command true --budget 0.1 -o other/base.json");
  output_of("paceline run --driver command 'sleep 0.001' --budget 0.1 -o base.json");
  leave_unfinished("run --budget 0.1 --compare base.json");
  EXPECT_THAT(output_of("cd other && paceline run --resume"), HasSubstr("sleep 0.001"));

  output_of("rm go");
  leave_unfinished("run --budget 0.1 --compare base.json");
  EXPECT_THAT(output_of("rm base.json && cd other && paceline run --resume 2>&1", 2),
              HasSubstr("there is no file or run"));
}

TEST_F(ResumeOptions, AfterAnUpgradeAChangedBuildIsMeasuredInANewRunAndTheOldOneIsKept) {
  folder.script("steady", "true");
  leave_unfinished("run ./steady --budget 0.1 --save mine");
  const Json before = json_of("paceline show 1");
  ASSERT_EQ(before["results"].size(), 1);
  folder.script("steady", "true; true");
  EXPECT_THAT(output_of("paceline run --resume 2>&1", 2), HasSubstr("must not mix two builds"));

  {  // as release 0.1 stored it
    Store store(Workdir::store_file_in(workdir));
    Json stored = Json::parse(store.request(1));
    ASSERT_EQ(stored.erase("installation"), 1);
    store.set_request(1, stored.dump());
  }
  EXPECT_THAT(output_of("paceline run --resume 2>&1"), HasSubstr("run 1 keeps its results"));

  EXPECT_EQ(json_of("paceline show 1"), before);
  const Json after = json_of("paceline show mine");
  ASSERT_EQ(after["results"].size(), 2);
  EXPECT_NE(after["results"][0]["metrics"][0]["samples"][0],
            before["results"][0]["metrics"][0]["samples"][0]);
  EXPECT_THAT(output_of("paceline run --resume 2>&1", 2), HasSubstr("no unfinished run"));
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
