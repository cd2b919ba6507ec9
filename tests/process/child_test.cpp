#include "process/child.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <fstream>

#include "process/files.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

Command shell(const std::string& line) {
  return {.argv = {"sh", "-c", line}};
}

// Prints the id of an orphan, once that is in a session of its own.
constexpr const char* start_daemon =
    "echo $(setsid sh -c 'echo $$; exec sleep 600 >&- 2>&-' </dev/null &)";

// Only a broken test waits this long.
Clock::time_point patiently() {
  return after_seconds(60);
}

// Whether the process comes to one of these states of proc(5); one that is gone counts as 'Z'.
bool reaches_state(const std::string& id, std::string_view states) {
  for (const auto deadline = patiently(); Clock::now() < deadline;) {
    std::string stat;
    std::getline(std::ifstream("/proc/" + id + "/stat"), stat);
    const char state = stat.empty() ? 'Z' : stat.at(stat.rfind(')') + 2);
    if (states.find(state) != std::string_view::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return false;
}

bool comes_to_an_end(const std::string& id) {
  return reaches_state(id, "ZX");
}

TEST(RunTool, KeepsOutputErrorsAndExitCodeApart) {
  const Finished finished = run_tool(shell("echo out; echo err >&2; exit 3"));
  EXPECT_EQ(finished.output, "out\n");
  EXPECT_EQ(finished.errors, "err\n");
  EXPECT_FALSE(finished.exit.ok());
  EXPECT_EQ(finished.exit.describe(), "exited with 3");
}

TEST(RunTool, ASignalIsNoSuccess) {
  const Exit crash = run_tool(shell("ulimit -c 0; kill -SEGV $$")).exit;
  EXPECT_FALSE(crash.ok());
  EXPECT_EQ(crash.describe(), "crashed (Segmentation fault)");
  EXPECT_THAT(run_tool(shell("kill -KILL $$")).exit.describe(), HasSubstr("out of memory"));
}

TEST(RunTool, AFailureIsSeenEvenIfSigchldWasInheritedAsIgnored) {
  const auto before = std::signal(SIGCHLD, SIG_IGN);
  const Exit exit = run_tool(shell("exit 3")).exit;
  std::signal(SIGCHLD, before);
  EXPECT_EQ(exit.code, 3);
}

TEST(RunTool, AMissingProgramOrFolderIsNamed) {
  const Finished no_program = run_tool({.argv = {"/no/such/program"}});
  EXPECT_EQ(no_program.exit.code, 127);
  EXPECT_THAT(no_program.errors, HasSubstr("cannot start /no/such/program"));
  EXPECT_THAT(run_tool({.argv = {"true"}, .directory = "/no/such/folder"}).errors,
              HasSubstr("/no/such/folder"));
}

TEST(RunTool, ArgumentsArriveByteForByteAndSoDoesTheLoggedLine) {
  const test::TempDir folder;
  const Strings words{"a b", "",   "it's", "\"q\"",      "$HOME",   "`id`", "a;b",
                      "*",   "\\", "~",    "two\nlines", "caf\xe9", "#",    "-n"};
  const Command start{.argv = {"sh", "-c", R"(printf '[%s]' "$V" "${PWD##*/}" "$@")", "sh"},
                      .environment = {{"V", "x='1' $y"}},
                      .directory = folder.write("it's here/file", "").parent_path()};
  const std::string expected = "[x='1' $y][it's here][" + join(words, "][") + "]\n";
  EXPECT_EQ(run_tool(start.with(words)).output, expected);
  EXPECT_EQ(run_tool(shell(start.with(words).line())).output, expected);
}

TEST(RunTool, TheEnvironmentIsAddedToOursAndReplacesIt) {
  const std::string output = "\n" + run_tool({{"env"}, {{"HOME", "/elsewhere"}}}).output;
  EXPECT_THAT(output, HasSubstr("\nPATH="));
  EXPECT_THAT(output, HasSubstr("\nHOME=/elsewhere\n"));
  EXPECT_EQ(output.find("\nHOME="), output.rfind("\nHOME="));
}

TEST(RunTool, AProgramIsLookedUpOnTheCommandsOwnPath) {
  const test::TempDir folder;
  folder.script("uname", "echo theirs");
  EXPECT_EQ(run_tool({{"uname"}, {{"PATH", folder.path()}}}).output, "theirs\n");
  EXPECT_EQ(run_tool({{"true"}, {{"PATH", folder.path()}}}).exit.code, 127);
}

TEST(RunTool, StdinIsEmptyAndLongOutputIsWhole) {
  const Finished finished = run_tool(shell("cat; seq 100000; printf end"), patiently());
  EXPECT_TRUE(finished.exit.ok());
  EXPECT_EQ(std::ranges::count(finished.output, '\n'), 100001);
  EXPECT_TRUE(finished.output.ends_with("\n100000\nend\n"));
}

TEST(RunTool, TheDeadlineHoldsWhileOutputFlows) {
  EXPECT_TRUE(run_tool({.argv = {"yes"}}, after_seconds(0.05)).exit.timed_out);
}

TEST(Child, TalksOverDescriptorThreeAndLogsTheRest) {
  Child child(shell(R"(echo chat; read -r word <&3; echo "got $word" >&3)"), Link::side);
  child.send("this\n");
  EXPECT_EQ(child.read_line(patiently()), "got this");
  EXPECT_EQ(child.read_line(patiently()), std::nullopt);
  EXPECT_TRUE(child.has_ended());
  EXPECT_EQ(child.log().text(), "chat\n");
  child.send("to nobody\n");  // no SIGPIPE
  EXPECT_TRUE(child.wait(patiently()).ok());
}

TEST(Child, HalfALineWaitsForItsRest) {
  Child child(shell("printf 'one\\nhal'; read -r go; echo f"), Link::standard);
  EXPECT_EQ(child.read_line(patiently()), "one");
  EXPECT_EQ(child.read_line(after_seconds(0.01)), std::nullopt);
  EXPECT_FALSE(child.has_ended());
  child.send("\n");
  EXPECT_EQ(child.read_line(patiently()), "half");
}

TEST(Child, APausedGroupGoesOnAtTheNextSend) {
  Child child(shell("echo $$; cat"), Link::standard);
  const std::string id = child.read_line(patiently()).value();
  child.pause();
  EXPECT_TRUE(reaches_state(id, "TD"));  // a shell stopped within vfork shows D
  child.send("again\n");
  EXPECT_EQ(child.read_line(patiently()), "again");
}

TEST(Child, AHangWithAGrandchildHoldingStdoutEndsTheWholeGroup) {
  Child child(shell("trap '' TERM; sleep 600 & echo $!; wait"), Link::stdout_only);
  const std::string grandchild = child.read_line(patiently()).value();
  const Exit exit = child.wait(after_seconds(0.02));
  EXPECT_TRUE(exit.timed_out);
  EXPECT_FALSE(exit.ok());
  EXPECT_TRUE(comes_to_an_end(grandchild));
}

TEST(Child, AGrandchildDoesNotHoldUpALeaderThatHasExited) {
  const Finished finished = run_tool(shell("sleep 600 & echo $!"), patiently());
  EXPECT_TRUE(finished.exit.ok());
  EXPECT_TRUE(comes_to_an_end(std::string(trim(finished.output))));
}

TEST(Child, TheGroupEndsWithTheObject) {
  std::string grandchild;
  {
    Child child(shell("sleep 600 & echo $!; wait"), Link::stdout_only);
    grandchild = child.read_line(patiently()).value();
  }
  EXPECT_TRUE(comes_to_an_end(grandchild));
}

TEST(Child, TheGroupDiesWithAParentThatIsKilled) {
  const test::TempDir folder;
  const pid_t parent = fork();
  ASSERT_GE(parent, 0);
  if (parent == 0) {
    Child child(shell("sleep 600 & echo $$ $!; wait"), Link::stdout_only);
    write_file(folder.path() / "ids", child.read_line(patiently()).value_or(""));
    raise(SIGKILL);
  }
  waitpid(parent, nullptr, 0);
  const Strings ids = split(read_file(folder.path() / "ids"), ' ');
  ASSERT_EQ(ids.size(), 2);
  for (const std::string& id : ids) EXPECT_TRUE(comes_to_an_end(id));
}

TEST(Child, EndlessOutputIsCutOffAndKeptInBounds) {
  Child child(shell("echo first; yes | head -c 20000000; echo past >&3; yes"), Link::side);
  EXPECT_EQ(child.read_line(patiently()), "past");
  EXPECT_TRUE(child.wait(after_seconds(0.02)).timed_out);
  EXPECT_THAT(child.log().text(), StartsWith("first\n"));
  EXPECT_LT(child.log().text().size(), 4 * OutputLog::kept_bytes);
}

TEST(Child, TheLogKeepsTheVeryLastWords) {
  Child child(shell("seq 200000; echo last >&2"), Link::none);
  EXPECT_TRUE(child.wait(patiently()).ok());
  EXPECT_THAT(child.log().text(), EndsWith("\n200000\nlast\n"));
}

TEST(Child, PeakMemoryIsInBytes) {
  const Exit exit = run_tool({{"dd", "if=/dev/zero", "of=/dev/null", "bs=100M", "count=1"}}).exit;
  EXPECT_GT(exit.peak_memory_bytes, 100 << 20);
  EXPECT_LT(exit.peak_memory_bytes, 400 << 20);
}

TEST(RunTool, AServerThatAToolStartsLivesOn) {
  const std::string id(trim(run_tool(shell(start_daemon)).output));
  EXPECT_TRUE(reaches_state(id, "S"));
  kill(std::stoi(id), SIGKILL);
}

TEST(RunSupervised, GivesWhatRunToolGives) {
  const test::TempDir folder;
  const Command command{.argv = {"sh", "-c", R"(cat; echo "[$1][$2][$V]" *; echo e >&2; exit 3)",
                                 "sh", "", std::string(100'000, 'x')},
                        .environment = {{"V", "a=b"}},
                        .directory = folder.write("file", "").parent_path()};
  const Finished finished = run_supervised(command, patiently());
  EXPECT_EQ(finished.output, "[][" + command.argv.back() + "][a=b] file\n");
  EXPECT_EQ(finished.errors, "e\n");
  EXPECT_EQ(finished.exit.code, 3);
  EXPECT_GT(finished.exit.wall_seconds, 0);
  EXPECT_EQ(run_supervised(shell("kill $$; sleep 60"), patiently()).exit.signal, SIGTERM);
  EXPECT_TRUE(run_supervised(shell("sleep 600"), after_seconds(0.01)).exit.timed_out);
  EXPECT_THAT(run_supervised({{"./file"}, {}, folder.path()}, patiently()).errors,
              HasSubstr("Permission denied"));
  EXPECT_THAT(run_supervised({{"true"}, {}, "/no/folder"}, patiently()).errors,
              HasSubstr("/no/folder"));
}

TEST(RunSupervised, AProgramGetsTheCoresOfTheThreadThatStartsIt) {
  const Command nproc{{"grep", "Cpus_allowed:", "/proc/self/status"}};
  for (const bool keep : {false, true, false}) {
    keep_to_one_core(keep);
    EXPECT_EQ(run_supervised(nproc, patiently()).output, run_tool(nproc).output);
  }
}

TEST(RunSupervised, ADaemonEndsWithItsOwnProgramAndNoOther) {
  Child other(shell(std::string(start_daemon) + "; cat"), Link::standard, new_supervisor());
  const pid_t others = std::stoi(other.read_line(patiently()).value());
  const pid_t own = std::stoi(run_supervised(shell(start_daemon), patiently()).output);
  EXPECT_EQ(kill(own, 0), -1);
  EXPECT_EQ(kill(others, 0), 0);
  other.end_input();
  other.wait(patiently());
  EXPECT_EQ(kill(others, 0), -1);
}

TEST(RunSupervised, AnOrphanThatEndsIsReapedAtOnce) {
  const char* line = "id=$(true & echo $!); while kill -0 $id; do sleep 0.01; done";
  EXPECT_TRUE(run_supervised(shell(line), patiently()).exit.ok());
}

TEST(RunSupervised, AProgramThatKillsItsSupervisorFailsAndTheNextRuns) {
  Child child(shell("read go; kill -9 $PPID; sleep 600"), Link::standard, new_supervisor());
  child.send("\n");
  EXPECT_EQ(child.wait(patiently()).signal, SIGKILL);
  EXPECT_TRUE(run_supervised({{"true"}}, patiently()).exit.ok());
}

TEST(RunSupervised, PeakMemoryLeavesOutWhatThisProcessHasGained) {
  prepare_supervisors();
  const std::string ballast(std::size_t{200} << 20, 'x');
  EXPECT_LT(run_supervised({{"true"}}, patiently()).exit.peak_memory_bytes, ballast.size() / 2);
  const Command large{{"dd", "if=/dev/zero", "of=/dev/null", "bs=100M", "count=1"}};
  EXPECT_GT(run_supervised(large, patiently()).exit.peak_memory_bytes, 100 << 20);
}

TEST(RunSupervised, ASupervisorHoldsNoLock) {
  const test::TempDir folder;
  auto held = FileLock::try_acquire(folder.path() / "lock", FileLock::Mode::exclusive);
  run_supervised({{"true"}}, patiently());
  held.reset();
  EXPECT_TRUE(FileLock::try_acquire(folder.path() / "lock", FileLock::Mode::exclusive));
}

TEST(OutputLog, ShortOutputIsWhole) {
  OutputLog log;
  const std::string filler(OutputLog::kept_bytes, 'x');
  log.append("a");
  log.append(filler);
  log.append("z");
  EXPECT_EQ(log.text(), "a" + filler + "z");
}

TEST(OutputLog, LongOutputKeepsHeadAndTailAndCountsTheRest) {
  const std::string head(OutputLog::kept_bytes, 'h');
  const std::string tail(OutputLog::kept_bytes, 't');
  OutputLog log;
  log.append(head + std::string(1'000'000, 'm') + tail);
  EXPECT_EQ(log.text(), head + "\n[1000000 bytes left out]\n" + tail);
}

TEST(LastLine, SkipsBlankLinesAndIsShort) {
  EXPECT_EQ(last_line("one\r\n  two \r\n\n \n"), "two");
  EXPECT_EQ(last_line(""), "");
  EXPECT_EQ(last_line(std::string(5000, 'x')).size(), 200);
}

}  // namespace
}  // namespace paceline
