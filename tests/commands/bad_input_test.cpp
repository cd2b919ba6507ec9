#include "support/command_test.hpp"

namespace paceline::test {
namespace {

using BadInput = CommandTest;

TEST_F(BadInput, GetsOneLineThatNamesTheCause) {
  const std::map<std::string, std::string> causes{
      {"rnu", "the nearest are run"},
      {"run stream/tirad", "the nearest are stream/triad"},
      {"run missing.cpp", "there is no file missing.cpp"},
      {"run stream -b cude", "no back end \"cude\"; there are serial, omp"},
      {"run stream -b omp:fast", "nothing in it runs on omp:fast"},
      {"run stream -p size=3", "no parameter \"size\"; it has n, type"},
      {"run stream -p type=f16", "it has f32, f64"},
      {"run stream -p n=1..x", "n=1..x"},
      {"run stream -p n=1..1G:1", "the limit is a million"},
      {"run stream --size huge", "it has mini, small"},
      {"run stream --threads 0", "--threads 0"},
      {"run stream --cache lukewarm", "warm, cold"},
      {"run stream --filter tirad", "the nearest are stream/triad"},
      {"run stream --filter copy --filter tirad", "\"tirad\" matches no case"},
      {"run stream --filter '('", "regular expression"},
      {"run stream --bugdet 3", "the nearest are --budget"},
      {"run stream --budget soon", "--budget soon"},
      {"run stream --cxx no-such-compiler", "no compiler \"no-such-compiler\""},
      {"run stream --env NAME", "NAME=VALUE"},
      {"run stream --workdir /proc/none", "cannot write the workdir /proc/none"},
      {"run stream -o missing/out.json", "cannot write missing/out.json"},
      {"run stream -o out.xyz", "xyz"},
      {"run --resume", "no unfinished run"},
      {"ab stream", "two things to compare"},
      {"ab stream --base colour=red", "no setting \"colour\""},
      {"ab true true --margin -1", "--margin -1"},
      {"ab true true --fail-on worse", "it takes slower"},
      {"bisect HEAD", "two revisions"},
      {"doctor stream", "takes no \"stream\""}};
  for (const auto& [arguments, cause] : causes) {
    const std::string message = refusal_of("paceline " + arguments);
    EXPECT_THAT(message, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(message, '\n'), 1) << message;
  }
}

TEST_F(BadInput, AFileThatDoesNotCompileShowsItsErrorsAndTheLog) {
  folder.write("broken.cpp", "\nint x = undeclared_name;\n");
  const std::string table = output_of("paceline run broken.cpp", 1);
  EXPECT_THAT(table, HasSubstr("broken.cpp:2:9: error"));
  const std::string log = json_of("paceline show last")["results"].at(0)["log"];
  EXPECT_THAT(table, HasSubstr(log));
  EXPECT_THAT(read_file(log), HasSubstr("undeclared_name"));
}

TEST_F(BadInput, ABackEndThatCannotRunFailsOnlyIfItWasAskedFor) {
  const std::string run = "paceline run stream/copy/n=64/type=f32 --once --device nonesuch ";
  const Finished unasked = shell(run + "--filter '@(serial|opencl)$'");
  EXPECT_TRUE(unasked.exit.ok());
  EXPECT_THAT(unasked.errors, HasSubstr("opencl is left out: no device matches --device nonesuch"));
  EXPECT_EQ(json_of(run + "-b opencl", 1)["results"].at(0)["status"], "failed");
}

}  // namespace
}  // namespace paceline::test
