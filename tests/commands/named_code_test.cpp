// A command measures the code that it named, whatever the user and other commands do meanwhile.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class NamedCode : public CommandTest {
 protected:
  // Prints "took COST ms". With the argument 1, it first makes `started` and waits for `go`.
  NamedCode() {
    folder.write("p.c", R"(#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int cost(void);
int main(int count, char** words) {
  if (chdir(getenv("MARKS")) == 0 && count > 1 && atoi(words[1]) == 1) {
    fclose(fopen("started", "w"));
    while (access("go", F_OK) != 0) usleep(10000);
  }
  printf("took %d ms\n", cost());
})");
  }

  void write_manifest(const std::string& build, const std::string& run) const {
    folder.write("paceline.toml",
                 "[suite.s]\n" + build + "\n[[suite.s.benchmark]]\nrun = " + run + R"(
name = "p"
params = { i = [1, 2] }
metrics = [{ name = "time", pattern = 'took ([0-9]+) ms', unit = "ms" }])");
  }

  void use_cmake() const {
    folder.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_executable(p p.c cost.c)\n");
    write_manifest("cmake = true", R"(["{build}/p", "{i}"])");
  }

  void use_prebuilt(const std::string& run) const {
    script("cost 100; library; cc p.c -o p -L. -lcost -Wl,-rpath,\"$PWD\"");
    write_manifest("", run);
  }

  // `start ARGUMENTS` runs paceline behind it until its program has started. `finish` lets that go
  // on, and prints paceline's exit status.
  std::string script(const std::string& text) const {
    return output_of(R"sh(set -eu; export MARKS=$(dirname "$PACELINE_LOCK")
cost() { echo "int cost(void) { return $1; }" >cost.c; }
library() { cc -shared -fPIC cost.c -o libcost.so; }
await() { for _ in $(seq 6000); do eval "$1" && return; sleep 0.02; done; echo "never: $1"; exit 1; }
start() {
  rm -f "$MARKS/go" "$MARKS/started"
  paceline "$@" -o "$MARKS/first.json" >"$MARKS/first" 2>&1 & first=$!
  await '[ -e "$MARKS/started" ]'
}
finish() { touch "$MARKS/go"; status=0; wait $first || status=$?; echo $status; }
queue() {
  paceline "$@" -o "$MARKS/second.json" >"$MARKS/second" 2>&1 & second=$!
  await 'grep -qs "waiting for another" "$MARKS/second"'
}
)sh" + text);
  }

  Json record(const std::string& name) const {
    return Json::parse(read_file(outside.path() / (name + ".json")));
  }

  // In milliseconds; 0 for a case without a time.
  std::vector<long> costs(const std::string& name) const {
    std::vector<long> all;
    const Json run = record(name);
    for (const Json& result : run.at("results")) {
      all.push_back(result["status"] == "ok"
                        ? std::lround(1000 * result["metrics"][0].value("value", 0.0))
                        : 0);
    }
    return all;
  }

  std::string said(const std::string& name) const { return read_file(outside.path() / name); }
};

TEST_F(NamedCode, ASecondBuildGoesBesideTheOneThatIsMeasured) {
  for (const bool is_cmake : {true, false}) {
    use_cmake();
    if (!is_cmake)
      write_manifest(R"(build = [["cc", "p.c", "cost.c", "-o", "p"]])", R"(["./p", "{i}"])");
    EXPECT_EQ(script(R"(cost 100; start run --once
cost 900; paceline run --once --no-wait -p i=2 -o "$MARKS/second.json" >/dev/null; finish)"),
              "0\n");
    EXPECT_THAT(costs("first"), ElementsAre(100, 100));
    EXPECT_THAT(costs("second"), ElementsAre(900));
  }
}

TEST_F(NamedCode, AnUnchangedCMakeBuildIsSharedAndAFreeOneReused) {
  use_cmake();
  const Strings lines = split(script(R"(cost 100; paceline build; start run --once
paceline build --no-wait; finish >/dev/null; cost 900; paceline build)"),
                              '\n');
  ASSERT_EQ(lines.size(), 7);
  EXPECT_EQ(lines[2], lines[0]);
  EXPECT_EQ(lines[4], lines[0]);
}

TEST_F(NamedCode, ABuildWaitsForAMeasurementAndKeepsItsRevision) {
  use_cmake();
  EXPECT_EQ(script(R"sh(git init -q .; cost 100; git add .; git commit -qm a; start run --once
cost 500; git commit -qam b; queue run --once --rev HEAD
cost 900; git commit -qam c
find "$PACELINE_WORKDIR/projects" -name CMakeCache.txt | wc -l; finish; wait $second)sh"),
            "1\n0\n");
  EXPECT_THAT(costs("first"), Each(100));
  EXPECT_THAT(costs("second"), ElementsAre(500, 500));
  EXPECT_EQ(record("second")["revision"], trim(output_of("git rev-parse --short HEAD~1")));
}

TEST_F(NamedCode, AnEditBeforeAQueuedBuildIsRefused) {
  use_cmake();
  EXPECT_EQ(script(R"(cost 100; start run --once; cost 500; queue run --once; cost 900
finish; wait $second || echo $?)"),
            "0\n2\n");
  EXPECT_THAT(said("second"), HasSubstr("cost.c changed before the command had built it"));
}

TEST_F(NamedCode, ACommandWhoseProgramOrLibraryChangesGetsNoTime) {
  folder.script("wrapper", R"(sleep 0; exec env A=1 "$PWD/p" "$@")");
  for (const auto& [run, change, file] :
       {std::tuple(R"(["./p", "{i}"])", "cost 900; library", "libcost.so"),
        {R"("cd . && nice ./p {i} | cat")", "cp p q; mv q p", "/p "},
        {R"(["./wrapper", "{i}"])", "cp p q; mv q p", "/p "}}) {
    use_prebuilt(run);
    EXPECT_EQ(script(std::string("start run --once; ") + change + "; finish"), "1\n") << run;
    EXPECT_THAT(costs("first"), ElementsAre(0, 0));
    EXPECT_THAT(said("first"), HasSubstr(file));
    EXPECT_THAT(said("first"), HasSubstr("changed after the command began"));
  }
}

// Code that no word of the command names. `tick` holds up the call whose number is in `pause`.
class UnnamedCode : public NamedCode {
 protected:
  UnnamedCode() {
    folder.write("Makefile", "bench:\n\t@./prog\n");
    folder.write("a.pl", "system('./prog')");
    folder.write("load.py",
                 "import ctypes, os\nos.system('./tick')\n"
                 "print('took', ctypes.CDLL('./libcost.so').cost(), 'ms')");
    folder.script("tick", R"sh(echo >>calls; [ "$(wc -l <calls)" = "$(cat pause)" ] || exit 0
touch "$MARKS/started"; until [ -e "$MARKS/go" ]; do sleep 0.01; done)sh");
    folder.script("old", "./tick; echo took 100 ms");
    folder.script("new", "./tick; echo took 900 ms");
  }

  // Runs `change` during that call, and gives paceline's exit status.
  std::string run_with(const std::string& run, int call, const std::string& change) const {
    write_manifest("", run);
    return script(
        fmt::format("rm -f calls; echo {} >pause; cp old prog; cost 100; library\n"
                    "start run -p i=1 --budget 2; {}; finish",
                    call, change));
  }

  const std::string swap = "cp new next; mv next prog";
};

TEST_F(UnnamedCode, AChangeBehindAnyProgramGetsNoTime) {
  for (const int call : {1, 2}) {
    for (const auto& [run, change, file] : {std::tuple(R"(["make", "bench"])", swap, "/prog "),
                                            {R"(["make", "bench"])",
                                             "printf 'bench:\\n\\t@./new\\n' >Makefile.new; cp "
                                             "Makefile kept; mv Makefile.new Makefile",
                                             "/Makefile "},
                                            {R"(["flock", "lock", "./prog"])", swap, "/prog "},
                                            {R"(["perl", "a.pl"])", swap, "/prog "}}) {
      EXPECT_EQ(run_with(run, call, change), "1\n") << run << call;
      EXPECT_THAT(said("first"), HasSubstr(file));
      EXPECT_THAT(costs("first"), ElementsAre(0));
      output_of("[ ! -e kept ] || mv kept Makefile");
    }
  }
  EXPECT_EQ(run_with(R"(["python3", "load.py"])", 2, "cost 900; library"), "1\n");
  EXPECT_THAT(said("first"), HasSubstr("/libcost.so "));
}

TEST_F(UnnamedCode, TheUserMayWorkOnOtherCodeMeanwhile) {
  for (const int call : {1, 2}) {
    EXPECT_EQ(
        run_with(R"(["make", "bench"])", call, "cat a.pl >/dev/null; echo >>a.pl; cost 5; library"),
        "0\n");
    EXPECT_THAT(costs("first"), ElementsAre(100));
  }
}

TEST_F(UnnamedCode, MakeMayBuildTheProgramOnceButNotAgain) {
  folder.write("Makefile", "bench: prog\n\t@./prog\nprog: source\n\t@install source prog\n");
  write_manifest("", R"(["make", "bench"])");
  const std::string stale = "rm -f calls; cat old >source; cp new prog; touch -d yesterday prog; ";
  script(stale + "echo 0 >pause; paceline run -p i=1 --budget 0.5 -o \"$MARKS/first.json\"");
  EXPECT_THAT(costs("first"), ElementsAre(100));
  EXPECT_EQ(
      script(stale +
             "echo 1 >pause; start run -p i=1 --budget 3; sleep 0.1; cat new >source; finish"),
      "1\n");
  EXPECT_THAT(said("first"), HasSubstr("/prog "));
}

TEST_F(UnnamedCode, OneCaseMayRemoveAnothersProgramButNotReplaceIt) {
  folder.write("Makefile",
               "bench: prog\n\t@./prog\nprog:\n\t@cp old prog\n"
               "other:\n\t@cp new prog; ./prog\nclean:\n\t@rm -f prog\n");
  output_of(
      "echo 0 >pause; cp old prog; paceline run --driver command --budget 2 'make bench' 'make "
      "clean'");
  EXPECT_THAT(output_of("cp old prog; paceline ab --budget 2 'make bench' 'make other'", 1),
              HasSubstr("/prog "));
}

TEST_F(UnnamedCode, AHiddenFolderIsWatchedToo) {
  folder.write("Makefile", "bench:\n\t@.build/prog\n");
  output_of("mkdir .build; cp old .build/prog");
  EXPECT_EQ(run_with(R"(["make", "bench"])", 2, "cp new next; mv next .build/prog"), "1\n");
}

TEST_F(UnnamedCode, AProgramIsWatchedBeyondManyScriptsAndBesideTheMakefilesFolder) {
  folder.write("Makefile", "bench:\n\t@a/b/prog\n");
  output_of("mkdir -p a/b; cp old a/b/prog; touch $(seq -f %g.py 2100)");
  EXPECT_EQ(run_with(R"(["make", "bench"])", 2, "cp new next; mv next a/b/prog"), "1\n");

  output_of("mkdir sub build; cp old build/prog; cp tick sub; ln -s ../pause ../calls sub");
  folder.write("sub/Makefile", "BUILD = $(CURDIR)/../build\nbench:\n\t@$(BUILD)/prog\n");
  write_manifest("", "[\"make\", \"bench\"]\ndirectory = \"sub\"");
  EXPECT_EQ(
      script("rm calls; start run -p i=1 --budget 2; cp new next; mv next build/prog; finish"),
      "1\n");
  EXPECT_THAT(said("first"), HasSubstr("build/prog "));
}

TEST_F(UnnamedCode, AnEditablePackageIsWatchedHoweverPythonIsStarted) {
  output_of(R"sh(mkdir lib own; python3 -m venv --without-pip own/.venv
cp tick own; ln -s ../pause ../calls own; echo 2 >pause
echo "$PWD/lib" >"$(echo own/.venv/lib/python*/site-packages)/lib.pth"
printf 'bench:\n\t@.venv/bin/python -c "import work"\n' >own/Makefile)sh");
  folder.write("lib/work.py", "import os\nos.system('./tick')\nprint('took 100 ms')\n");
  for (const std::string run :
       {R"(["make", "bench"])", R"([".venv/bin/python", "-c", "import work"])"}) {
    write_manifest("", run + "\ndirectory = \"own\"");
    EXPECT_EQ(script("rm -f calls; start run -p i=1 --budget 2; finish"), "0\n");
    EXPECT_EQ(script("rm calls; start run -p i=1 --budget 2; echo >>lib/work.py; finish"), "1\n");
    EXPECT_THAT(said("first"), HasSubstr("lib/work.py "));
  }
}

TEST_F(UnnamedCode, ResumingRefusesAnotherProgramBehindMake) {
  write_manifest("", R"(["make", "bench"])");
  script("cp old prog; echo 2 >pause; start run --once; kill $first; finish; cp new prog");
  EXPECT_THAT(refusal_of("paceline run --resume"),
              HasSubstr("/prog has changed since run 1 began"));
  script("cp old prog; paceline run --resume -o \"$MARKS/first.json\"");
  EXPECT_THAT(costs("first"), ElementsAre(100, 100));
}

TEST_F(UnnamedCode, AScriptMayWriteAModuleThatItImports) {
  folder.write("main.py",
               "import os\nopen('made.py', 'w').write(f'x = {os.getpid()}')\nimport made\n");
  output_of("python3 main.py && paceline run --driver command --budget 0.3 'python3 main.py'");
  output_of("paceline run --driver command --once 'python3 main.py'");
}

TEST_F(NamedCode, ACommandMayBuildItsOwnProgram) {
  output_of("cp /bin/true t; cp t a; cp t b");
  output_of("paceline run --budget 0.3 --driver command 'cp a t && ./t' 'cp a b'");
  output_of("paceline run --budget 0.3 --prepare 'cp a t' ./t");
  output_of(
      "paceline ab --budget 0.5 --prepare 'cp a t' --prepare 'cp b t' --driver command ./t ./t");
}

TEST_F(NamedCode, OneCaseMayBuildAnothersProgram) {
  output_of("cp /bin/true t; cp t a; paceline run --budget 0.5 --driver command 'cp a t' ./t");
}

TEST_F(NamedCode, AChangeBeforeACommandHasRunIsNotItsOwnBuild) {
  use_prebuilt(R"(["./p", "{i}"])");
  output_of("cp /bin/true t; cp t a");
  EXPECT_EQ(script(R"(start run --once; queue run --once --prepare 'cp a b' ./t
cp a u; mv u t; finish; wait $second || echo $?)"),
            "0\n1\n");
}

TEST_F(NamedCode, APrebuiltBenchmarkIsMeasuredFromACopyThatFindsItsData) {
  folder.write("bench.cpp", R"(#include <benchmark/benchmark.h>
#include <unistd.h>
#include <cstdlib>
#include <filesystem>
extern "C" int cost();
static void timed(benchmark::State& state) {
  if (!exists(std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../p.c")) abort();
  if (system("touch \"$MARKS/started\"; until [ -e \"$MARKS/go\" ]; do sleep 0.01; done")) abort();
  create_directory(std::filesystem::read_symlink("/proc/self/exe").parent_path() / "made");
  fclose(fopen((std::filesystem::read_symlink("/proc/self/exe").parent_path() / "made/log").c_str(), "w"));
  for (auto _ : state) state.SetIterationTime(cost() / 1e3);
}
BENCHMARK(timed)->Arg(1)->Arg(2)->UseManualTime()->Iterations(1);
BENCHMARK_MAIN();)");
  EXPECT_EQ(script(R"(cost 100; library; mkdir bin
c++ bench.cpp -o bin/bench -L. -lcost -lbenchmark -Wl,-rpath,"$PWD"
start run bin/bench --once; cost 900; library; rm bin/bench; finish)"),
            "0\n");
  EXPECT_THAT(costs("first"), ElementsAre(100, 100));
  EXPECT_THAT(record("first")["results"][0].value("command", ""),
              testing::AllOf(HasSubstr("bin/bench"), Not(HasSubstr(workdir.string()))));
  EXPECT_EQ(output_of("find \"$PACELINE_WORKDIR/references\" -name bench"), "");
  EXPECT_TRUE(fs::exists(folder.path() / "bin/made/log"));
}

TEST_F(NamedCode, ResumingRefusesAnotherLibraryOrProgram) {
  use_prebuilt(R"("./p {i}")");
  script(R"(start run --once; kill $first; finish; cost 900; library)");
  EXPECT_THAT(refusal_of("paceline run --resume"),
              HasSubstr("libcost.so of s/p@command has changed"));
  script("cost 100; library; paceline run --resume");

  script(R"(start ab './p 1' './p 2'; kill $first; finish; cc -O2 p.c cost.c -o p)");
  EXPECT_THAT(refusal_of("paceline ab --resume"), HasSubstr("p of ./p 2@command has changed"));
}

TEST_F(NamedCode, ABenchmarkAndABuildMayRunPaceline) {
  folder.write("paceline.toml", R"([suite.s]
build = "paceline run --once --driver command true"
[[suite.s.benchmark]]
name = "nested"
run = "paceline run --once --driver command true --format json"
format = "paceline-run")");
  EXPECT_EQ(json_of("timeout 300 paceline run --once")["results"][0]["status"], "ok");
}

TEST_F(NamedCode, DataIsAsOnDiskAndABranchAtItsCurrentCommit) {
  folder.write("paceline.toml", R"([suite.s]
git = "up"
rev = "main"
data = ["in.txt"]
[[suite.s.benchmark]]
name = "p"
run = "echo took $(($(cat {data}/in.txt) + $(cat {source}/in.txt))) ms"
metrics = [{ name = "time", pattern = 'took ([0-9]+) ms', unit = "ms" }])");
  const auto cost_after = [&](const std::string& change, const std::string& option = "") {
    script("put() { echo $1 >up/in.txt; git -C up add .; git -C up commit -qm $1; }\n" + change +
           "; paceline run --once -o \"$MARKS/first.json\" " + option);
    return costs("first").at(0);
  };
  EXPECT_EQ(cost_after("git init -qb main up; put 10; echo 1 >in.txt"), 11);
  EXPECT_EQ(cost_after("put 20; echo 2 >in.txt"), 22);
  EXPECT_EQ(record("first")["revision"], trim(output_of("git -C up rev-parse --short main")));
  EXPECT_EQ(output_of("find \"$PACELINE_WORKDIR/sources\" -path '*/data-*' -name in.txt | wc -l"),
            "1\n");
  EXPECT_EQ(cost_after("mv up away", "--no-rebuild"), 22);
  EXPECT_THAT(output_of("paceline run --once", 1), HasSubstr("main may have moved"));
}

}  // namespace
}  // namespace paceline::test
