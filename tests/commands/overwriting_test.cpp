#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Overwriting : public CommandTest {
 protected:
  Overwriting() { folder.write("data.csv", "1\n2\n"); }

  // Commands that are measured write the file `called`.
  void expect_kept(const std::string& file, const std::string& arguments) const {
    const std::string before = read_file(folder.path() / file);
    EXPECT_THAT(refusal_of("paceline " + arguments), HasSubstr("which this command reads"))
        << arguments;
    EXPECT_EQ(read_file(folder.path() / file), before) << arguments;
    EXPECT_FALSE(fs::exists(folder.path() / "called")) << arguments;
  }

  void write_manifest(const std::string& suite_keys, const std::string& benchmark_keys) const {
    folder.write("paceline.toml",
                 fmt::format("[suite.s]\n{}\n[[suite.s.benchmark]]\nname = 'b'\n{}\n", suite_keys,
                             benchmark_keys));
  }
};

TEST_F(Overwriting, SparesResultsByAnySpelling) {
  output_of(
      "mkdir all && paceline run --driver command true --once -o all/a.json && "
      "ln -s all/a.json soft.json && ln all/a.json hard.json && ln -s all link");
  for (const char* arguments :
       {"show all/a.json -o all/a.json", "show all/a.json -o soft.json",
        "show soft.json -o hard.json", "compare last all/a.json -o link/../all/./a.json",
        "history all -o link/a.json",
        "run --driver command 'touch called' --compare soft.json -o $PWD/all/a.json"}) {
    expect_kept("all/a.json", arguments);
  }
}

TEST_F(Overwriting, SparesTheStore) {
  output_of(
      R"(paceline run --driver command true --once && ln -s "$PACELINE_WORKDIR/results.sqlite" s.json)");
  expect_kept("s.json", "show last -o s.json");
}

TEST_F(Overwriting, SparesWhatAProgramReadsByANameOfItsOwn) {
  folder.write("Makefile", "all:\n\tcat data.csv\n");
  for (const char* command : {"run --once --driver command make",
                              "run --once --driver command 'mkdir -p d && cd d && cat ../data.csv'",
                              "run --once --driver command 'cat $IN'",
                              "ab --budget 0.2 'grep -fdata.csv Makefile; true' 'sleep 0'"}) {
    const Finished finished = shell(fmt::format("IN=data.csv paceline {} -o data.csv", command));
    EXPECT_EQ(finished.exit.code, 2) << command;
    EXPECT_THAT(finished.errors, HasSubstr("was read while the benchmarks ran")) << command;
    EXPECT_EQ(read_file(folder.path() / "data.csv"), "1\n2\n") << command;
  }
  EXPECT_THAT(output_of("paceline show -o other.csv >/dev/null && cat other.csv"),
              HasSubstr("sleep 0"));
}

TEST_F(Overwriting, SparesWhatAProgramMapsOrReadsFromAProjectsCopy) {
  write_manifest("build = 'true'", "run = 'cat $(echo data).csv'");
  for (const char* command :
       {"run --once", "run --once --driver command 'true <$(echo data).csv'"}) {
    EXPECT_EQ(shell(fmt::format("paceline {} -o data.csv", command)).exit.code, 2) << command;
    EXPECT_EQ(read_file(folder.path() / "data.csv"), "1\n2\n") << command;
  }
}

TEST_F(Overwriting, SparesWhatACommandNames) {
  folder.script("script", "touch called; sort data.csv");
  folder.write("k.cpp", "int table[] = {\n#include \"data.csv\"\n};\n");
  for (const char* arguments :
       {"run --driver command 'touch called; sort <data.csv'",
        "run --driver command 'touch called; cat *.csv'",
        "run --driver command 'touch called' -- --input=data.csv", "run ./script", "run k.cpp",
        "ab 'touch called' true --prepare 'cat \"data.csv\"'",
        "ab 'touch called' --new env.IN=data.csv", "bisect HEAD~ HEAD 'sort data.csv'",
        "sneaker --skip-benchmarks -- data.csv"}) {
    const std::string line = arguments;
    const std::size_t verb_end = line.find(' ');
    expect_kept("data.csv", line.substr(0, verb_end) + " -o data.csv" + line.substr(verb_end));
  }
  output_of(
      "mkdir sub && mv k.cpp sub && mkdir inc && cp data.csv inc/table.csv && sed -i s/data/table/ "
      "sub/k.cpp");
  expect_kept("inc/table.csv", "run sub/k.cpp --cxxflags -Iinc -o inc/table.csv");
  output_of("cp data.csv 'my data.csv' && cp data.csv f-time.svg");
  expect_kept("my data.csv", R"(run --driver command 'sort my\ data.csv' -o 'my data.csv')");
  expect_kept("f-time.svg", "run --driver command 'wc f-time.svg' -o f.svg");
}

TEST_F(Overwriting, SparesWhatAManifestNames) {
  const std::vector<std::pair<std::string, std::string>> manifests{
      {"data = ['data.csv']", "run = 'true'"},
      {"build = ['cp data.csv copy']", "run = 'true'"},
      {"", "run = 'touch called; sort data.csv'"},
      {"",
       "directory = '{build}'\nparams = { in = ['other', 'data'] }\nrun = ['sort', "
       "'{source}/{in}.csv']"}};
  for (const auto& [suite_keys, benchmark_keys] : manifests) {
    write_manifest(suite_keys, benchmark_keys);
    expect_kept("data.csv", "run --once -o data.csv");
  }
  output_of("ln -s paceline.toml m.md");
  expect_kept("paceline.toml", "run --once -o m.md");
}

TEST_F(Overwriting, ReplacesAnEarlierOutput) {
  folder.script("script", "# paceline run -o r.json\necho $((2 * 3))");
  write_manifest("", "run = './script'");
  for (int time = 0; time < 2; ++time) {
    output_of("paceline run --once -o r.json --title r.json");
    output_of("paceline history . -o history.json");
  }
}

}  // namespace
}  // namespace paceline::test
