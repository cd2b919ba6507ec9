#include "import/program_output.hpp"

#include "formats/scan.hpp"
#include "import/reading.hpp"

namespace paceline::test {
namespace {

constexpr const char* compute_csv = R"(TestCase,Mean,Median,StdDev,Min,Max,Type
Submit(api=ur n=1),110.5,100.0,6.03%,90.0,200.0,[CPU],hw instructions [count]
Submit(api=ur n=1),16.75,16.5,158.73%,15.0,8400.0,[CPU],time [us]
Sum(api=sycl size=1,2),800.0,860.5,0.39%,700.0,874.0,[GPU],bw [GB/s]
Copy(api=l0),VERIF_FAIL,VERIF_FAIL,VERIF_FAIL,VERIF_FAIL,VERIF_FAIL,VERIF_FAIL,VERIF_FAIL
Fill(api=l0),NO_SUPPORT (API),NO_SUPPORT (API),NO_SUPPORT (API)
Map(api=l0),ERROR,ERROR,ERROR
)";

TEST(ComputeBenchmarks, TakesTheMedianWithItsUnitAndDirection) {
  EXPECT_THAT(case_lines(read_program_output("compute-benchmarks", compute_csv, "stdout")),
              ElementsAre("Submit(api=ur n=1)@compute-benchmarks time=1.65e-05 s",
                          "Sum(api=sycl size=1,2)@compute-benchmarks bandwidth=860.5 GB/s higher",
                          "Copy(api=l0)@compute-benchmarks wrong",
                          "Fill(api=l0)@compute-benchmarks skipped",
                          "Map(api=l0)@compute-benchmarks failed"));
  EXPECT_THAT(metrics_in(compute_csv), ElementsAre("time=1.65e-05 s", "instructions=100 instr"));
}

TEST(ComputeBenchmarks, NeedsNoHeaderAndPassesOverProgress) {
  const std::string text = compute_csv;
  const std::string rows = text.substr(text.find('\n') + 1);
  EXPECT_EQ(cases_in(rows), cases_in(text));
  EXPECT_EQ(cases_in(replace_all(text, "),", ") ,")), cases_in(text));
  EXPECT_EQ(cases_in(text + "Next(api=l0),,,,,,,\r"), cases_in(text));
}

TEST(ComputeBenchmarks, ReadsTheTableWithItsUnnamedRows) {
  EXPECT_THAT(
      metrics_in("      TestCase   Mean Median StdDev  Min   Max  Type Label [unit]\n"
                 "Submit(api=ur)                \r"
                 "Submit(api=ur)  110.5  100.0  6.03% 90.0 200.0 [CPU] hw instructions [count]\n"
                 "                16.75   16.5  1.00% 15.0  84.0 [CPU] time [us]\n"),
      ElementsAre("time=1.65e-05 s", "instructions=100 instr"));
}

TEST(ComputeBenchmarks, RefusesARowThatIsCutOff) {
  const std::string row = "Last(api=ur n=1),16.75,16.5,1.00%,15.0,84.0,[CPU],[us]";
  for (std::size_t size = 1; size < row.size(); ++size) {
    EXPECT_THAT(error_in(compute_csv + row.substr(0, size)), StartsWith("f: line 8: ")) << size;
  }
}

TEST(VelocityBench, ReadsTheFigureOfEachProgram) {
  const std::vector<std::array<std::string, 3>> programs{
      {"hashtable", "hashtable - total time for whole calculation: 1.5 s\n3.25 million keys/second",
       "rate=3.25 M keys/sec higher"},
      {"bitcracker", "bitcracker - total time for whole calculation: 35.5 s", "time=35.5 s"},
      {"cudasift", "Data verification is SUCCESSFUL.\nAvg workload time = 206.5 ms",
       "time=0.2065 s"},
      {"easywave",
       "Model time = 00:00:00,   elapsed: 0 msec\nModel time = 02:00:00,   elapsed: 240 msec",
       "time=0.24 s"},
      {"quicksilver", "Figure Of Merit     118.25 [Num Mega Segments / Cycle Tracking Time]",
       "rate=118.25 MMS/CTT higher"},
      {"sobel-filter", "to subtract: 7.5 s\nsobelfilter - total time for whole calculation: 0.75 s",
       "time=0.75 s"},
      {"dl-cifar", "dl-cifar - total time for whole calculation: 24 s", "time=24 s"},
      {"dl-mnist", "dl-mnist - total time for whole calculation: 2.75 s", "time=2.75 s"},
      {"svm", "Loading    elapsed time : 0.5 s\nTotal      elapsed time : 1.25 s", "time=1.25 s"}};
  for (const auto& [name, text, expected] : programs) {
    const std::vector<Result> results = read_program_output("velocity-" + name, text, "stdout");
    EXPECT_THAT(case_lines(results), ElementsAre(testing::EndsWith("@velocity-bench " + expected)));
    EXPECT_EQ(cases_in(text), case_lines(results));
    if (name != "easywave") expect_no_cut_misreads(text);
  }
}

TEST(VelocityBench, GivesNoTimeToAFailedCheck) {
  EXPECT_THAT(cases_in("Total      elapsed time : 1.25 s\nResult's are incorrect : 0.9\n"),
              ElementsAre("Velocity-Bench svm@velocity-bench wrong"));
}

TEST(ProgramOutput, SaysWhatIsMissing) {
  const auto error = [](const char* format, const char* text) {
    return user_error_of([&] { read_program_output(format, text, "stdout"); });
  };
  EXPECT_THAT(error("velocity-easywave", "done\n"), HasSubstr("easywave.log"));
  EXPECT_THAT(error("velocity-svm", "Load Done\n"), StartsWith("stdout: it has no line with"));
  EXPECT_THAT(error("babelstream", compute_csv), HasSubstr("no results in the format babelstream"));
  EXPECT_THAT(error("stream", ""), HasSubstr("velocity-hashtable"));
}

TEST(BabelStream, ReadsBandwidthFirstAndObeysItsCheck) {
  const std::string head = "BabelStream\nPrecision: float\nArray size: 8.0 MB (=0.0 GB)\n";
  const std::string table =
      "Function    MiBytes/sec Min (sec)   Max         Average\n"
      "Triad       2500.125    0.00100     0.00300     0.00125\n";
  EXPECT_THAT(metrics_in(head + table),
              ElementsAre("bandwidth=2500.125 MiB/s higher", "time=0.00125 s", "min_time=0.001 s"));
  EXPECT_THAT(cases_in(head + "Validation failed on a[]\n" + table),
              ElementsAre("Triad/array=8.0MB/precision=float@babelstream wrong"));
  for (const char* row : {"Do", "Dot 2500.1", "Dot 2500.125 0.00100 0.00300 0.001"}) {
    EXPECT_THAT(error_in(table + row), StartsWith("f: line 3: ")) << row;
  }
}

constexpr const char* babelstream_head = "BabelStream\nPrecision: double\nArray size: 268.4 MB\n";
constexpr const char* babelstream_table =
    "Function    MB/s        Min (sec)   Max         Average\n"
    "Copy        123456789.1250.00021     0.00030     0.00025\n";

TEST(BabelStream, AFailedValidationCountsInAnyWordingForItsOwnCallOnly) {
  const std::string failure = "FAILED validation of a[0]: 1 (is) != 2 (should), diff=1\n";
  const std::string right = std::string(babelstream_head) + babelstream_table;
  for (const std::string& wrong : {babelstream_head + failure + babelstream_table, failure + right,
                                   right + failure, babelstream_head + failure}) {
    EXPECT_THAT(cases_in(wrong + right),
                ElementsAre(testing::EndsWith(" wrong"), HasSubstr("bandwidth=123456789 MB/s")))
        << wrong;
  }
}

TEST(BabelStream, ACaseHasOneNameInMebibytesInCsvAndAlone) {
  const std::string name = "Triad/array=268.4MB/precision=double@babelstream ";
  const std::string head =
      "BabelStream\nRunning triad 10 times\nPrecision: double\n"
      "Array size: 256.0 MiB (=0.2 GiB)\nFunction MiBytes/sec Min (sec) Max\n";
  EXPECT_THAT(cases_in(head + "Triad 5.000 0.10000 0.10000 0.10000\n"),
              ElementsAre(name + "bandwidth=5 MiB/s higher"));
  const std::string alone = head + "----\nRuntime (seconds): 0.01200\nBandwidth (GiB/s):  20.000\n";
  EXPECT_THAT(metrics_in(alone), ElementsAre("bandwidth=20 GiB/s higher", "time=0.0012 s"));
  expect_no_cut_misreads(alone);
  const std::string csv =
      "phase,n_elements,sizeof,max_mbytes_per_sec,runtime\nInit,33554432,8,9,1\n"
      "function,num_times,n_elements,sizeof,max_mbytes_per_sec,min_runtime,max_runtime,avg_"
      "runtime\n"
      "Triad,10,33554432,8,16000,0.001,0.0012,0.0011\n";
  EXPECT_THAT(cases_in(csv), ElementsAre(name + "bandwidth=16000 MB/s higher"));
  EXPECT_THAT(metrics_in(csv + csv), testing::Contains("time=0.0011 s"));
  EXPECT_THAT(cases_in("Validation failed on sum\n" + csv), ElementsAre(name + "wrong"));
}

TEST(FailedCheck, IsNotEveryLineWithItsWords) {
  for (const char* line : {"Data verification FAILED.", "Validation failed on a[]",
                           "FAILED validation of sum", "validation did not pass"}) {
    EXPECT_TRUE(reports_failed_check(line)) << line;
  }
  for (const char* line : {"Data verification is SUCCESSFUL.", "verification: 0 failures",
                           "failed to load the validation layer"}) {
    EXPECT_FALSE(reports_failed_check(line)) << line;
  }
}

TEST(UniBench, MismatchesMakeTheGpuWrong) {
  const std::string text =
      "Running 2MM\n<< Two products >>\nGPU Runtime: 2.500000s\nCPU Runtime: 9.250000s\n"
      "Non-Matching CPU-GPU Outputs Beyond Error Threshold of 0.05 Percent: 0\n"
      ">> Blur <<\n  CPU Runtime: 3.000000s\n  GPU Runtime: 1.000000s\n"
      "  Non-Matching CPU-GPU Outputs Beyond Error Threshold of 0.05%: 12\n";
  EXPECT_THAT(cases_in(text),
              ElementsAre("2MM@unibench:cpu time=9.25 s", "2MM@unibench:gpu time=2.5 s",
                          "Blur@unibench:cpu time=3 s", "Blur@unibench:gpu wrong"));
  EXPECT_EQ(cases_in(replaced(text, ' ', "\u00a0")), cases_in(text));
  EXPECT_THAT(texts_of(run_in(text).results[1].doubts), ElementsAre());
  EXPECT_THAT(texts_of(run_in(text.substr(0, text.find("Non-"))).results[1].doubts),
              ElementsAre(HasSubstr("count of mismatches")));
}

TEST(UniBench, ADeviceThatIsNoGpuKeepsItsName) {
  const std::string text =
      "Running nw\n<< Alignment >>\nDevice Runtime (Chip(R): 9 (CPU, A)): 0.00000125s\n"
      "CPU Runtime: 0.500000s\n"
      "Non-Matching CPU-GPU Outputs Beyond Error Threshold of 0.05 Percent: 0\n";
  EXPECT_THAT(cases_in(text),
              ElementsAre("nw@unibench:cpu time=0.5 s", "nw@unibench:device time=1.25e-06 s"));
  EXPECT_EQ(run_in(text).results[1].device, "Chip(R): 9 (CPU, A)");
  expect_no_cut_misreads(text);
}

TEST(UniBench, ReadsPolyBenchGpuWithNumbersOnTheNextLine) {
  const std::string text =
      "setting device 0 with name GPU A\nGPU Time in seconds:\n0.012500\n"
      "CPU Time in seconds:\n1.750000\nNumber of misses: 0\n";
  EXPECT_THAT(cases_in(text), ElementsAre("unibench@unibench:cpu time=1.75 s",
                                          "unibench@unibench:gpu time=0.0125 s"));
  expect_no_cut_misreads(text);
}

TEST(Brook, LeavesOutNegativeUploadsAndWrongLengths) {
  const std::string text =
      "(* RunK2D: length 2 *)\n  200  3.50  0  1\t(* RunK2D 2 R1 45 -4.00 120.00 *)\n\n"
      "(* RunK2D: length 3 *)\n(* Mismatch at 7 *)\n  300  5.50  0  1\t(* RunK2D 3 R1 45 4.00 9.00 "
      "*)\n";
  EXPECT_THAT(cases_in(text), ElementsAre("RunK2D/length=2/runs=1@brook time=0.0002 s",
                                          "RunK2D/length=3/runs=1@brook wrong"));
  EXPECT_THAT(metrics_in(text),
              ElementsAre("time=0.0002 s", "rate=3.5 MFLOPS higher", "download=0.00012 s"));
  EXPECT_EQ(run_in(text).results[0].flops, 720);
  expect_no_cut_misreads(text);
}

}  // namespace
}  // namespace paceline::test
