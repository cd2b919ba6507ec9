// Kills, a full disk, and many commands at once.
#include <fmt/format.h>

#include <random>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Endurance : public CommandTest {
 protected:
  static constexpr std::size_t cases = 12;

  // Its build takes about as long as its cases, and each case notes that it has begun.
  Endurance() {
    folder.write("paceline.toml", fmt::format(R"(
[suite.s]
build = [["sh", "-c", "sleep 0.05; cp {{source}}/stamp {{build}}/stamp"]]
[[suite.s.benchmark]]
name = "b"
run = ["sh", "-c", "echo {{n}} >>$CALLS; sleep 0.003"]
params = {{ n = "1..{}:1" }}
)",
                                              cases));
    folder.write("stamp", "");
  }
};

TEST_F(Endurance, AHundredKillsLoseNoFinishedCaseAndResumeCompletesEachRun) {
  const std::string calls_file = shell_line({outside.path() / "calls"});
  const std::string paceline = "CALLS=" + calls_file + " exec paceline run ";
  const Clock::time_point start = Clock::now();
  output_of(paceline + "--once");
  const double whole_seconds = seconds_since(start);

  std::mt19937 chance(1);
  std::map<std::string, int> moments;
  for (int kills = 0, attempt = 0; kills < 100; ++attempt) {
    const std::string name = fmt::format("try{}", attempt);
    folder.write("stamp", name);
    write_file(outside.path() / "calls", "");
    const std::string arguments = "--once --save " + name;
    Child child(shell_command(paceline + arguments), Link::none);
    const double moment = std::uniform_real_distribution(0.0, whole_seconds)(chance);
    if (!child.wait(after_seconds(moment)).timed_out) continue;
    ++kills;

    const std::size_t begun = shell_words(read_file(outside.path() / "calls")).size();
    ASSERT_TRUE(shell("paceline runs").exit.ok());
    const Finished shown = shell("paceline show --format json " + name);
    const Json stored = shown.exit.ok() ? Json::parse(shown.output) : Json::object();
    const std::size_t kept = stored.value("results", Json::array()).size();
    // One may be running, and those before it on their way from the worker.
    EXPECT_GE(kept + 3, begun) << name;
    if (stored.value("complete", false)) continue;

    const Finished resumed = shell(paceline + "--resume --format json");
    if (resumed.exit.code == 2 && begun == 0 && !shown.exit.ok()) {
      ++moments["before it had read its operands"];
      continue;
    }
    ++moments[shown.exit.ok() ? "measuring or saving" : "building"];
    ASSERT_EQ(resumed.exit.code, 0) << resumed.errors;
    const Json whole = Json::parse(resumed.output);
    EXPECT_EQ(whole["name"], name);
    ASSERT_EQ(whole["results"].size(), cases);
    for (std::size_t i = 0; i < kept; ++i) EXPECT_EQ(whole["results"][i], stored["results"][i]);
  }
  for (const auto& [moment, count] : moments) fmt::print("{}: {}\n", moment, count);
  EXPECT_GT(moments["building"], 0);
  EXPECT_GT(moments["measuring or saving"], 0);
}

// The compiler's children die with it, and leave no half of a program to be taken for a whole.
TEST_F(Endurance, KillsWhileCompilingLeaveABuildThatWorks) {
  output_of("paceline init saxpy");
  const std::string line = "exec paceline run saxpy.cpp -b serial -p n=1000 --once";
  const Clock::time_point start = Clock::now();
  output_of(line);
  const double whole_seconds = seconds_since(start);
  for (int tenth = 1; tenth < 10; ++tenth) {
    output_of(fmt::format("echo 'int change{};' >>saxpy.cpp", tenth));
    Child(shell_command(line), Link::none)
        .wait(after_seconds(std::min(whole_seconds, 2.0) * tenth / 10));
  }
  EXPECT_EQ(json_of(line)["results"][1]["verified"], true);
}

TEST_F(Endurance, AFullDiskIsNamedAndLosesNothing) {
  if (!shell("unshare --mount true").exit.ok()) GTEST_SKIP() << "a small disk needs root";
  folder.write("script", R"sh(
mount -t tmpfs -o size=64m tmpfs "$DISK"
export PACELINE_WORKDIR=$DISK/work
paceline run --driver command true --once --save before >/dev/null
fill="[ -e $PWD/freed ] || cat /dev/zero >$DISK/filler; true"
paceline run --driver command true "$fill" $(seq -f :%g 200 | sed 's/:/:;#/') --once --save cut >/dev/null 2>errors && exit 9
paceline run --driver command true --once -o "$DISK/out.json" >/dev/null 2>>errors && exit 9
rm "$DISK/filler"; touch freed
paceline show before >/dev/null
paceline show cut --format json >cut.json
paceline run --resume cut --format json)sh");
  const Json whole =
      Json::parse(output_of("mkdir disk && DISK=$PWD/disk unshare --mount sh -e script"));
  EXPECT_THAT(read_file(folder.path() / "errors"), HasSubstr("disk"));
  EXPECT_EQ(Json::parse(read_file(folder.path() / "cut.json"))["results"][0], whole["results"][0]);
  EXPECT_EQ(whole["results"].size(), 202);
  EXPECT_EQ(whole["complete"], true);
}

TEST_F(Endurance, EightCommandsShareAWorkdirAndMeasureOneAtATime) {
  output_of(
      "paceline init saxpy && paceline run --driver command true --once --save baseline -o "
      "old.json");
  folder.script("alone", "mkdir busy || exit 1; sleep 0.3; rmdir busy");
  const std::string said = output_of(R"sh(exec 2>&1
for line in 'run ./alone --once --save a' 'run ./alone --once --save a' 'run ./alone --once --save b' \
  'run saxpy.cpp -b serial --once' 'build saxpy.cpp -b serial' 'import old.json --save c' 'history baseline' runs; do
  paceline $line >/dev/null & jobs="$jobs $!"
done
for job in $jobs; do wait $job || exit; done)sh");
  EXPECT_THAT(said, HasSubstr("waiting for another paceline command to finish measuring"));
  EXPECT_EQ(json_of("paceline runs").size(), 6);
}

TEST_F(Endurance, NoWaitAndASlurmAllocationDoNotWait) {
  for (const char* command : {"paceline run --no-wait", "env SLURM_JOB_ID=1 paceline run"}) {
    output_of(fmt::format("flock \"$PACELINE_LOCK\" timeout 60 {} --driver command true --once",
                          command));
  }
  output_of("flock \"$PACELINE_LOCK\" timeout 1 paceline run --driver command true --once", 124);
}

}  // namespace
}  // namespace paceline::test
