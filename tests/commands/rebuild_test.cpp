// A program is built again when its source, compiler or flags change, and only then.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Rebuilding : public CommandTest {
 protected:
  // The benchmark reports the number that it was built with as its bytes.
  Rebuilding() {
    folder.write("my dir/number.hpp", "#ifndef NUMBER\n#define NUMBER 1\n#endif\n");
    folder.write("my dir/b.cpp", R"(#include <paceline/paceline.hpp>
#include "number.hpp"
void b(paceline::Case& c) { c.bytes(NUMBER); c.run([] {}); }
PACELINE_BENCHMARK(b);)");
  }

  static std::string run_line(const std::string& options = "") {
    return "paceline run 'my dir/b.cpp' -b serial --once " + options;
  }
  double number(const std::string& options = "") const {
    return json_of(run_line(options))["results"].at(0)["bytes"];
  }
  bool builds(const std::string& options = "") const {
    return shell(run_line(options)).errors.find("building") != std::string::npos;
  }
};

TEST_F(Rebuilding, FollowsContentAndNotDates) {
  EXPECT_TRUE(builds());
  output_of("touch 'my dir/b.cpp'");
  EXPECT_FALSE(builds());
  output_of(
      "echo '#define NUMBER 2' >'my dir/number.hpp'; touch -d 2001-01-01 'my dir/number.hpp'");
  EXPECT_EQ(number(), 2);
}

TEST_F(Rebuilding, NoRebuildKeepsTheLastProgramAndSaysSo) {
  EXPECT_EQ(number(), 1);
  folder.write("my dir/number.hpp", "#define NUMBER 2\n");
  EXPECT_EQ(number("--no-rebuild"), 1);
  EXPECT_THAT(shell(run_line("--no-rebuild")).errors, HasSubstr("has changed since it was built"));
}

TEST_F(Rebuilding, EachSetOfFlagsHasItsOwnProgram) {
  EXPECT_EQ(number(), 1);
  EXPECT_EQ(number("--cxxflags '-DNUMBER=\"2 + 3\"'"), 5);
  EXPECT_FALSE(builds());
}

TEST_F(Rebuilding, NoticesACompilerThatWasRebuiltInPlace) {
  folder.script("cxx", "exec g++ -DNUMBER=3 \"$@\"");
  EXPECT_EQ(number("--cxx ./cxx"), 3);
  folder.script("cxx", "exec g++ -DNUMBER=4 \"$@\"");
  EXPECT_EQ(number("--cxx ./cxx"), 4);
}

TEST_F(Rebuilding, LinksTheUsersSourcesAndLibraries) {
  folder.write("my dir/number.hpp", "int number();\n#define NUMBER number()\n");
  folder.write("number.cpp", "int number() { return 6; }\n");
  EXPECT_EQ(number("--link number.cpp"), 6);

  const std::string archive = "g++ -c number.cpp && ar rcs libnumber.a number.o";
  output_of(archive);
  EXPECT_EQ(number("--link '-L. -lnumber'"), 6);
  output_of("sed -i s/6/7/ number.cpp && " + archive);
  EXPECT_EQ(number("--link '-L. -lnumber'"), 7);
}

TEST_F(Rebuilding, TwoCommandsShareAWorkdir) {
  output_of(run_line("--save a") + " & " + run_line("--save b") + " && wait $!");
  EXPECT_EQ(json_of("paceline show a")["results"].size(), 1);
  EXPECT_EQ(json_of("paceline show b")["results"].size(), 1);
}

TEST_F(Rebuilding, CleaningKeepsRunsAndTheUsersOwnFiles) {
  const fs::path own = folder.write("own/notes.txt", "mine");
  EXPECT_TRUE(builds("--workdir own --save kept"));
  output_of("paceline clean 'my dir/b.cpp' --workdir own");
  EXPECT_TRUE(builds("--workdir own"));
  output_of("paceline clean --workdir own");
  EXPECT_FALSE(fs::exists(folder.path() / "own/programs"));
  EXPECT_EQ(read_file(own), "mine");
  EXPECT_EQ(json_of("paceline show kept --workdir own")["results"].size(), 1);
}

// The kernel doubles. The reference reads its factor from a file, slowly enough to be cached.
class CachedReferences : public CommandTest {
 protected:
  CachedReferences() {
    folder.write("factor", "2");
    folder.write("b.cpp", R"(#include <unistd.h>
#include <fstream>
#include <paceline/paceline.hpp>
void b(paceline::Case& c) {
  const bool is_cold = c.text("cache") == "cold";
  auto x = c.input<float>("x", 100);
  auto y = c.output<float>("y", 100);
  c.reference([&] {
    usleep(50'000);
    double factor = 3;
    if (is_cold) std::ifstream("factor") >> factor;
    for (long i = 0; i < 100; ++i) y.expected(i) = factor * x[i];
  });
  c.run([&] { for (long i = 0; i < 100; ++i) y.data()[i] = 2 * x.data()[i]; });
}
PACELINE_BENCHMARK(b).param("cache", "cold");)");
  }

  Json results_of(const std::string& options, int status) const {
    return json_of("paceline run b.cpp -b serial " + options, status)["results"];
  }
};

TEST_F(CachedReferences, DoNotOutliveTheCommand) {
  EXPECT_EQ(results_of("--once", 0).at(0)["verified"], true);
  EXPECT_EQ(output_of("find \"$PACELINE_WORKDIR/references\" -mindepth 1 -type d"), "");
  folder.write("factor", "3");
  EXPECT_EQ(results_of("--once", 1).at(0)["status"], "wrong");
}

TEST_F(CachedReferences, AParameterNamedCacheIsTheBenchmarksOwn) {
  const Json results = results_of("--budget 0.1 -p cache=cold,other", 1);
  EXPECT_GT(results.at(0)["batch"], 1);
  EXPECT_EQ(results.at(1)["status"], "wrong");
  EXPECT_THAT(refusal_of("paceline run b.cpp --cache cold"), HasSubstr("a parameter of its own"));
}

TEST_F(CachedReferences, OfALargeCaseVouchOnlyForTheSameOutputsAndTolerance) {
  folder.write("large.cpp", R"(#include <algorithm>
#include <fstream>
#include <paceline/paceline.hpp>
#ifdef _OPENMP
constexpr bool is_second = true;
#else
constexpr bool is_second = false;
#endif
void relu(paceline::Case& c) {
  const std::string how = c.text("how");
  const long n = 9'000'000;
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  if (how == "loose" && !is_second) y.tolerance(0.1);
  c.reference([&] {
    if (x[0] < 0 && x[1] < 0) std::ofstream(how + (is_second ? "-second" : "-first"));
    for (long i = 0; i < n; ++i) y.expected(i) = std::max(x[i], 0.0);
  });
  const float least = how == "copy" && is_second ? -1e9F : 0;
  const float most = how == "loose" ? 250 : 1e9F;
  c.run([&] { for (long i = 0; i < n; ++i) y.data()[i] = std::clamp(x.data()[i], least, most); });
}
PACELINE_BENCHMARK(relu).param("how", {"same", "copy", "loose"});)");
  const Json results = json_of("paceline run large.cpp -b serial,omp --budget 0.1", 1)["results"];
  Strings statuses;
  for (const Json& result : results) statuses.push_back(result["status"]);
  EXPECT_THAT(statuses, testing::ElementsAre("ok", "ok", "ok", "ok", "wrong", "wrong"));
  EXPECT_EQ(results[3]["checked_inputs"], results[0]["checked_inputs"]);
  EXPECT_THAT(results[4]["message"].get<std::string>(), HasSubstr("x.range(0.5, 1.5)"));
  EXPECT_TRUE(fs::exists(folder.path() / "same-first"));
  EXPECT_FALSE(fs::exists(folder.path() / "same-second"));
}

TEST_F(CachedReferences, CleaningRemovesWhatAKilledCommandLeft) {
  const fs::path left = Workdir(workdir).area(Area::references) / "private.abcdef";
  fs::create_directory(left);
  output_of("paceline clean b.cpp");
  EXPECT_FALSE(fs::exists(left));
}

}  // namespace
}  // namespace paceline::test
