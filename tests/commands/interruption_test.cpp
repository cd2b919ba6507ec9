#include <csignal>
#include <thread>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Interruption : public CommandTest {
 protected:
  Interruption() {
    folder.script("stall", R"([ -e go ] || {
  setsid sh -c 'echo $$ >pid.new; mv pid.new pid; exec sleep 600' & wait; })");
  }

  template <typename Condition>
  static bool eventually(Condition condition) {
    for (int tries = 0; tries < 6000 && !condition(); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return condition();
  }

  // Signals paceline while ./stall waits for a daemon of its own, which must not live on.
  Exit interrupt(const std::string& arguments, int signal, const char* ready = "true") const {
    Child child(shell_command("echo $$ >self; exec paceline " + arguments + " >out"), Link::none);
    EXPECT_TRUE(
        eventually([&] { return fs::exists(folder.path() / "pid") && shell(ready).exit.ok(); }));
    kill(std::stoi(read_file(folder.path() / "self")), signal);
    const Exit exit = child.wait(after_seconds(60));
    EXPECT_TRUE(
        eventually([&] { return !shell("ps -o stat= -p $(cat pid) | grep -v Z").exit.ok(); }));
    return exit;
  }

  void expect_resumes() const {
    const Json stored = json_of("paceline show last");
    EXPECT_EQ(stored["complete"], false);
    EXPECT_EQ(stored["results"].size(), 1);

    folder.write("go", "");
    const Json resumed = json_of("paceline run --resume");
    EXPECT_EQ(resumed["complete"], true);
    EXPECT_EQ(resumed["results"].size(), 3);
    EXPECT_EQ(read_file(folder.path() / "calls"), "x\n");
  }

  const std::string three_commands = "run --once --driver command 'echo x >>calls' ./stall true";
};

TEST_F(Interruption, CtrlCKeepsTheFinishedCases) {
  EXPECT_EQ(interrupt(three_commands, SIGINT).code, 130);
  EXPECT_THAT(read_file(folder.path() / "out"), HasSubstr("echo x >>calls"));
  expect_resumes();
}

TEST_F(Interruption, SoDoesAKill) {
  EXPECT_EQ(
      interrupt(three_commands, SIGKILL, "paceline show last --format csv | grep calls").signal,
      SIGKILL);
  expect_resumes();
}

// The shell's own opening of the FIFO returns once paceline has opened the other end.
TEST_F(Interruption, EndsAReadOrAWriteThatIsBlocked) {
  output_of("mkfifo in.json out; paceline run --driver command \": $(seq 20000 | xargs)\" --once");
  for (const std::string blocked :
       {"paceline show in.json & exec 3>in.json",
        "paceline show last --format json >out & exec 3<out; read x <&3"}) {
    for (const char* signal : {"INT", "TERM"}) {
      const Command line = shell_command(blocked + "; kill -" + signal + " $!; wait $!");
      EXPECT_EQ(run_tool(line, after_seconds(60)).exit.code, 130) << blocked << signal;
    }
  }
}

TEST_F(Interruption, AComparisonPrintsWhatIsKnown) {
  folder.script("later", "echo >>calls; [ $(wc -l <calls) -le 4 ] || ./stall");
  folder.write("paceline.toml", R"([suite.s]
[[suite.s.benchmark]]
name = "b"
run = "[ -z $NEW ] || ./later; sleep 0.01; echo 5 ms"
metrics = [{ name = "cost", pattern = '(\d+) ms', unit = "ms" }])");
  EXPECT_EQ(interrupt("ab --new env.NEW=1 --format json", SIGINT).code, 130);
  const Json printed = Json::parse(read_file(folder.path() / "out"));
  EXPECT_EQ(printed["cases"].at(0)["verdict"], "unresolved");
  EXPECT_EQ(printed["cases"].at(0)["rounds"], 3);
  EXPECT_EQ(json_of("paceline show last")["cases"], printed["cases"]);
}

}  // namespace
}  // namespace paceline::test
