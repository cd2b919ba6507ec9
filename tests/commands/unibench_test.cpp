// `paceline unibench`, as UniBench's users call it.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Unibench : public CommandTest {
 protected:
  const std::string without_gpu = "CUDA_VISIBLE_DEVICES= ";
};

TEST_F(Unibench, ListsItsNamesAlsoThroughALink) {
  const std::string listing =
      output_of("ln -s \"$(command -v paceline)\" unibench && ./unibench LIST");
  EXPECT_THAT(listing, testing::StartsWith("Available Benchmarks:\n\tPolybench:\n"));
  EXPECT_THAT(listing, HasSubstr("\t- Polybench/SYRK_M\n\tParboil:\n"));
  EXPECT_THAT(output_of("./unibench help"), HasSubstr("compile, run or clean"));
}

TEST_F(Unibench, PrintsFourLinesThatPacelineReads) {
  const Finished finished =
      shell(without_gpu +
            "paceline unibench run Polybench/2MM --size small --cxx clang++-19 --budget 0.01");
  EXPECT_EQ(finished.exit.code, 0) << finished.errors;
  EXPECT_THAT(finished.output,
              testing::MatchesRegex(
                  "Running 2MM\n<< Linear Algebra: 2 Matrix .* >>\n"
                  "Device Runtime \\(.* offload target\\)\\): 0\\.0*[1-9][0-9]{2,}s\n"
                  "CPU Runtime: 0\\.0*[1-9][0-9]{2,}s\n"
                  "Non-Matching CPU-GPU Outputs Beyond Error Threshold of 0.05 Percent: 0\n"));
  folder.write("2mm.log", finished.output);
  EXPECT_EQ(json_of("paceline show 2mm.log")["results"].size(), 2U);
}

TEST_F(Unibench, EveryNameRuns) {
  const std::string printed =
      output_of("paceline unibench run all --size mini -b omp --budget 1ms");
  EXPECT_EQ(
      std::ranges::count_if(split(printed, '\n'),
                            [](const std::string& line) { return line.ends_with("Percent: 0"); }),
      42);
}

TEST_F(Unibench, CountsNaNAndFails) {
  // Only the device's build has OpenMP, so only its square roots are spoiled.
  folder.write("nan.hpp",
               "#ifdef _OPENMP\n#include <bits/stdc++.h>\n#include <math.h>\n"
               "template <class T> T spoiled(T x) { return sizeof x == 4 ? NAN : std::sqrt(x); }\n"
               "namespace std { using ::spoiled; }\n#define sqrt spoiled\n#endif\n");
  EXPECT_THAT(output_of("paceline unibench run Polybench/CORR --size mini -b omp --budget 1ms "
                        "--cxxflags=\"-include $PWD/nan.hpp\"",
                        1),
              HasSubstr("Threshold of 1.05 Percent: 784\n"));
}

TEST_F(Unibench, WithoutAnOffloadDeviceTakesTheNextBestAndSaysWhy) {
  const std::string run = "paceline unibench run Polybench/GEMM --size mini --cxx g++ --budget 1ms";
  const Finished on_opencl = shell(without_gpu + run);
  EXPECT_EQ(on_opencl.exit.code, 0) << on_opencl.errors;
  EXPECT_THAT(on_opencl.output, testing::ContainsRegex("\nDevice Runtime \\(.* \\(CPU, "));
  EXPECT_THAT(on_opencl.errors,
              testing::ContainsRegex(
                  "using opencl; omp-target is left out: .*no (offload compiler|device)"));

  EXPECT_THAT(output_of(without_gpu + "OCL_ICD_VENDORS=\"$PWD\" " + run),
              testing::ContainsRegex("\nDevice Runtime \\(.* threads?\\): "));
}

TEST_F(Unibench, ABackEndThatIsNamedIsNotReplaced) {
  const Finished finished = shell(
      without_gpu + "paceline unibench run Polybench/GEMM --size mini --cxx g++ -b omp-target");
  EXPECT_EQ(finished.exit.code, 1);
  EXPECT_EQ(finished.output, "Running GEMM\n");
  EXPECT_THAT(finished.errors, testing::ContainsRegex("no (offload compiler|device)"));
}

TEST_F(Unibench, CompilesAndCleans) {
  const std::string options = " Parboil/sgemm -b serial --workdir own";
  EXPECT_EQ(output_of("paceline unibench compile" + options), "Compiling sgemm\n");
  EXPECT_THAT(output_of("find own/programs -type f"), HasSubstr("sgemm"));
  EXPECT_EQ(output_of("paceline unibench clean" + options), "Cleaning sgemm\n");
  EXPECT_THAT(output_of("find own/programs -type f"), Not(HasSubstr("sgemm")));
  output_of("paceline unibench compile --link=-lno_such_library" + options, 1);
}

TEST_F(Unibench, RefusesWhatItDoesNotKnow) {
  EXPECT_THAT(refusal_of("paceline unibench run Polybench/2M"), HasSubstr("Polybench/2MM"));
  EXPECT_THAT(output_of(without_gpu + "paceline unibench run Polybench/GEMM --device none 2>&1", 2),
              HasSubstr("opencl: no device matches --device none"));
  EXPECT_THAT(refusal_of("paceline unibench run Rodina"), HasSubstr("Rodinia"));
  EXPECT_THAT(refusal_of("paceline unibench run"), HasSubstr("needs all, Suite or Suite/Name"));
  EXPECT_THAT(refusal_of("paceline unibench walk all"), HasSubstr("no command \"walk\""));
  EXPECT_THAT(refusal_of("paceline unibench run all -iomp"), HasSubstr("--cxx"));
}

}  // namespace
}  // namespace paceline::test
