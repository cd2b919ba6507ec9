#include "suite/manifest.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Manifest : public testing::Test {
 protected:
  std::vector<ManifestSuite> read(const std::string& text) const {
    return read_manifest(folder.write("paceline.toml", text));
  }

  // `keys` start on line 3.
  static std::string with_benchmark(const std::string& keys) {
    return "[[suite.s.benchmark]]\nname = 'b'\n" + keys + "\n";
  }

  ManifestBenchmark benchmark(const std::string& keys) const {
    return read(with_benchmark(keys)).at(0).benchmarks.at(0);
  }

  std::string refusal(const std::string& text) const {
    try {
      read(text);
    } catch (const UserError& error) {
      return error.what();
    }
    return "accepted";
  }

  test::TempDir folder;
};

TEST_F(Manifest, ReadsSuitesInTheFilesOrder) {
  const auto suites = read(R"(
[suite.mylib]  # the source is this folder, built in the workdir in Release mode
cmake = { defines = { BUILD_BENCHMARKS = "ON" }, targets = ["parse_bench"] }

[[suite.mylib.benchmark]]
name = "parse"
driver = "gbench"
run = ["{build}/bench/parse_bench"]
margin = 3

[suite.hashing]
git = "https://example.org/hashing.git"
rev = "v1.2"
build = [["make", "-C", "{source}", "CXX={cxx}"]]

[[suite.hashing.benchmark]]
name = "insert"
run = ["{source}/insert", "--keys", "{n}"]
params = { n = "1M..16M:x4" }
metrics = [{ name = "rate", pattern = '([0-9.]+) million keys', unit = "Mkeys/s", better = "higher" }]
)");
  ASSERT_EQ(suites.size(), 2);
  EXPECT_EQ(suites[0].name, "mylib");
  EXPECT_EQ(suites[0].folder, fs::canonical(folder.path()));
  EXPECT_EQ(suites[0].cmake->defines, (Settings{{"BUILD_BENCHMARKS", "ON"}}));
  EXPECT_THAT(suites[0].cmake->targets, ElementsAre("parse_bench"));
  EXPECT_EQ(suites[0].benchmarks.at(0).driver, "gbench");
  EXPECT_EQ(suites[0].benchmarks.at(0).margin, 0.03);

  EXPECT_EQ(suites[1].git, "https://example.org/hashing.git");
  EXPECT_EQ(suites[1].rev, "v1.2");
  EXPECT_EQ(suites[1].build.at(0), (Strings{"make", "-C", "{source}", "CXX={cxx}"}));
  const ManifestBenchmark& insert = suites[1].benchmarks.at(0);
  EXPECT_EQ(insert.params.at("n"), (Values{1'000'000, 4'000'000, 16'000'000}));
  EXPECT_EQ(insert.reading.metrics.at(0).pattern, "([0-9.]+) million keys");
  EXPECT_EQ(insert.reading.metrics.at(0).better, Better::higher);
  EXPECT_EQ(benchmark_command(insert, {{"n", 4}}, {{"source", "/s"}}),
            (Command{.argv = {"/s/insert", "--keys", "4"}, .directory = "/s"}));
}

TEST_F(Manifest, TakesValuesAsPeopleWriteThem) {
  const auto suite = read(
      "\xEF\xBB\xBF[suite.s]\r\ngit = 'lib'\r\nbuild = ['./configure', ['make', '-j', 4]]\r\n"
      "cmake = { defines = { A = true, B = false, C = 3, D = 0.5 }, targets = 'one' }\r\n" +
      with_benchmark("run = 'x'"))[0];
  EXPECT_EQ(suite.git, fs::canonical(folder.path()) / "lib");
  EXPECT_THAT(suite.build,
              ElementsAre(Strings{"sh", "-c", "./configure"}, Strings{"make", "-j", "4"}));
  EXPECT_EQ(suite.cmake->defines, (Settings{{"A", "ON"}, {"B", "OFF"}, {"C", "3"}, {"D", "0.5"}}));

  const auto each = benchmark(
      "run = 'x'\nmargin = '2.5 %'\nenv = { T = 4 }\n"
      "params = { a = 7, b = [1, '4k', 0.5, 1, 'f32', 'x,y', '1.10'] }\n"
      "metrics = [{ name = 'm', pattern = '(.)', better = 'HIGHER' },"
      " { name = 't', pattern = '(.)', unit = 'ms' }, { name = 'r', pattern = '(.)', unit = 'GB/s' "
      "}]");
  EXPECT_EQ(each.margin, 0.025);
  EXPECT_EQ(each.env.at("T"), "4");
  EXPECT_EQ(each.params.at("a"), Values{7});
  EXPECT_EQ(each.params.at("b"), (Values{1, 4000, 0.5, "f32", "x,y", "1.10"}));
  EXPECT_EQ(each.reading.metrics.at(0).better, Better::higher);
  EXPECT_EQ(each.reading.metrics.at(1).better, Better::lower);
  EXPECT_EQ(each.reading.metrics.at(2).better, Better::higher);
}

TEST_F(Manifest, ALineStillLetsTheDriverAddArguments) {
  EXPECT_EQ(benchmark("run = '{build}/b  --x'").run, (Strings{"{build}/b", "--x"}));
  EXPECT_EQ(benchmark("run = 'a | b'").run, (Strings{"sh", "-c", "a | b"}));
  EXPECT_EQ(benchmark("run = 'exit 1'\ndriver = 'command'").run, (Strings{"sh", "-c", "exit 1"}));
  EXPECT_EQ(benchmark("run = 'X=1 b'\ndriver = 'gbench'").run,
            (Strings{"sh", "-c", "X=1 b \"$@\"", "sh"}));
}

TEST_F(Manifest, AMistakeNamesFileLineAndKey) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"run = ['x' 'y']", ":3: `run = ['x' 'y']` is not valid TOML"},
      {"rnu = 'x'", ":3: suite.s.benchmark.rnu: unknown key; did you mean \"run\"?"},
      {"run = 3", ":3: suite.s.benchmark.run: must be an array of words or a shell line, not a n"},
      {"", ":1: suite.s.benchmark: \"run\" is missing"},
      {"run = []", ":3: suite.s.benchmark.run: is empty"},
      {"run = ' '", ":3: suite.s.benchmark.run: is empty"},
      {R"(driver = "goo\ngle")", ":3: suite.s.benchmark.driver: unknown driver \"goo gle\""},
      {"run = ['x',\n'{bild}']", ":4: suite.s.benchmark.run: unknown placeholder {bild}"},
      {"metrics = [{name = 'm', pattern = '(['}]", ":3: suite.s.benchmark.metrics.pattern: is no"},
      {"metrics = [{name = 'm', pattern = 'x'}]", "metrics.pattern: has no group"},
      {"metrics = [{name = 'm', pattern = '(x)', unit = 'GFLOPS'}]", "\"better\" is missing"},
      {R"-(metrics = [{name = 'm', pattern = "(\d)"}])-", "in 'single quotes'"},
      {"params = { n = '9..1' }", ":3: suite.s.benchmark.params.n: n=9..1: the range ends below"},
      {"params = { n = '1..2k', m = '1..2k' }", ":3: suite.s.benchmark.params: the sweep has"},
      {"params = { build = 1 }", ":3: suite.s.benchmark.params.build: a parameter cannot"},
      {"margin = -1", ":3: suite.s.benchmark.margin: must be a percentage of 0 or more"},
      {"margin = nan", ":3: suite.s.benchmark.margin: must be a percentage of 0 or more"},
      {"run = 'x'\n[[suite.s.benchmark]]\nname = 'B'",
       ":5: suite.s.benchmark.name: the name \"B\""},
      {"run = 'x'\n[suite.t]\nrev = 'v1'", ":5: suite.t.rev: needs git"},
      {"run = 'x'\n[suite.t]\nbuild = ['make', '-j4']", ":5: suite.t.build: \"-j4\" is no program"},
      {"format = 'cvs'", ":3: suite.s.benchmark.format: unknown format"},
      {"file = 'log'", ":3: suite.s.benchmark.file: nothing says how to read it"},
      {"check = 'PASSED'", ":3: suite.s.benchmark.check: must be { pattern"},
      {"check.pattern = 'ok|'", "check.pattern: matches any line"},
      {"driver = 'gbench'\ncheck.pattern = 'x'", ":4: suite.s.benchmark.check: this is for"},
      {"run = 'cat {data}/x'", "unknown placeholder {data}"},
      {"run = 'x'\n[suite.t]\narchive = 'a.tgz'", "\"sha256\" is missing"},
      {"run = 'x'\n[suite.t]\narchive = 'a.tgz'\nsha256 = 'ab'", ":6: suite.t.sha256: must be"},
      {"run = 'x'\n[suite.t]\ndata = { url = 'a', name = 'b/../../c' }", "within {data}"},
      {"run = 'x'\n[suite.t]\ndata = ['a/x', 'b/x']", "used twice"},
      {"run = 'x'\n[suite.t]\ncheckouts = { git = 'a', into = '../../b' }", "into: must be"},
      {"run = 'x'\n[suite.t]\nneeds = 'z'", ":5: suite.t.needs: there is no [component.z]"},
      {"run = 'x'\n[component]\na.needs = 'b'\nb.needs = 'a'", "a needs b needs a"},
      {"run = 'caf\xE9'", "save it as UTF-8"},
  };
  for (const auto& [keys, expected] : mistakes) {
    const std::string message = refusal(with_benchmark(keys));
    EXPECT_THAT(message, testing::StartsWith(folder.path() / "paceline.toml:")) << keys;
    EXPECT_THAT(message, HasSubstr(expected));
    EXPECT_THAT(message, testing::Not(HasSubstr("\n")));
  }
}

TEST_F(Manifest, RefusesEmptyMissingAndHugeFiles) {
  EXPECT_THAT(refusal(""), HasSubstr("add [suite.NAME]"));
  EXPECT_THAT(refusal(std::string((1 << 20) + 1, '\n')), HasSubstr("1 MiB"));
  EXPECT_THAT(refusal(join(Strings(400'000, "a"), ".") + "=1"), HasSubstr("16 KiB"));
  EXPECT_THAT(refusal(join(Strings(8000, "a"), ".") + "=1"), HasSubstr("too long"));
  EXPECT_THROW(read_manifest(folder.path() / "none.toml"), UserError);
  EXPECT_THROW(read_manifest(folder.path()), UserError);
}

TEST(Placeholders, AreFilledInOnePass) {
  EXPECT_EQ(fill_placeholders("{{a}} {a} {{{b}}}", {{"a", "{b}"}, {"b", "2"}}), "{a} {b} {2}");
  EXPECT_THROW(fill_placeholders("{a", {{"a", "1"}}), UserError);
}

TEST(Placeholders, StayOneWordInAShellLine) {
  const auto line = [](const std::string& text) {
    return fill_command({"sh", "-c", text}, {{"a", "x $y"}, {"cxxflags", "-O2 -g"}}).at(2);
  };
  EXPECT_EQ(line("ls {a}/b"), "ls 'x $y'/b");
  EXPECT_EQ(line(R"(ls "{a}/b")"), R"(ls ""'x $y'"/b")");
  EXPECT_EQ(line("ls '{a}'"), "ls '''x $y'''");
  EXPECT_EQ(line(R"-(echo "$(ls {a})")-"), R"-(echo "$(ls 'x $y')")-");
  EXPECT_EQ(line("cc {cxxflags} F={cxxflags}"), "cc -O2 -g F='-O2 -g'");
  EXPECT_EQ(fill_command({"cc", "{cxxflags}", "{a}"}, {{"a", "x y"}, {"cxxflags", ""}}),
            (Strings{"cc", "x y"}));
}

}  // namespace
}  // namespace paceline
