// Runs the manual's examples: each block that is fenced as `sh`. One that needs special hardware,
// another project or root is fenced as `shell`, and only its options are checked.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

std::string blocks_of(const fs::path& page, const std::string& fence) {
  std::string blocks;
  bool is_inside = false;
  for (const std::string& line : split(read_file(page), '\n')) {
    if (line.starts_with("```")) {
      is_inside = line == "```" + fence;
    } else if (is_inside) {
      blocks += line + "\n";
    }
  }
  return blocks;
}

Strings pages_with(const std::string& fence) {
  const fs::path top = PACELINE_SOURCE_DIR;
  Strings pages{"README.md"};
  for (const auto& page : fs::directory_iterator(top / "docs"))
    pages.push_back(page.path().lexically_relative(top));
  std::erase_if(pages, [&](const std::string& page) {
    return !page.ends_with(".md") || blocks_of(top / page, fence).empty();
  });
  std::ranges::sort(pages);
  return pages;
}

// The files that the examples speak of.
constexpr const char* example_files = R"sh(
cp -r "$TOP"/examples/project/. "$TOP"/examples/roots.fut .
mv bench timing && sed -i 's,bench/,timing/,' CMakeLists.txt
git init -q -b main . && git add . && git commit -qm start
cat >bench.cpp <<END
#include <benchmark/benchmark.h>
void spin(benchmark::State& state) { for (auto _ : state) for (int i = 0; i < 99; ++i) benchmark::DoNotOptimize(i); }
BENCHMARK(spin);
BENCHMARK_MAIN();
END
mkdir old new nightly
cp "$(paceline build bench.cpp | cut -d' ' -f3- | tr -d \')" bench
cp bench old; cp bench new
./bench --benchmark_min_time=0.01 --benchmark_out=old.json
for file in new before results nightly/1; do cp old.json $file.json; done
./bench --benchmark_min_time=0.01 --benchmark_format=csv >after.csv
seq 100000 >data
printf '%%%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n2 1 1\n' >roads.mtx
)sh";

class Manual : public CommandTest, public testing::WithParamInterface<std::string> {};

TEST_P(Manual, ExamplesRun) {
  const std::string start = "set -e; TOP=" + shell_line({PACELINE_SOURCE_DIR}) + "\n";
  output_of(start + example_files);
  output_of("set -ex\n" + blocks_of(source_file(GetParam()), "sh"));
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(pages_with("sh")), [](const auto& page) {
  return replace_all(fs::path(page.param).stem().string(), "-", "_");
});

using OtherExamples = CommandTest;

TEST_F(OtherExamples, UseOnlyOptionsThatExist) {
  for (const std::string& page : pages_with("shell")) {
    for (const std::string& line :
         split(replace_all(blocks_of(source_file(page), "shell"), "\\\n", ""), '\n')) {
      if (!line.starts_with("paceline ")) continue;
      const Strings words = shell_words(line.substr(0, line.find("  #")));
      const std::string help = output_of("paceline " + words.at(1) + " --help-all");
      for (const std::string& word : words) {
        if (!word.starts_with('-')) continue;
        EXPECT_THAT(help, HasSubstr(word.substr(0, word.find('=')))) << page << ": " << line;
      }
    }
  }
}

}  // namespace
}  // namespace paceline::test
