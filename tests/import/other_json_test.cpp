#include "formats/result_json.hpp"
#include "import/reading.hpp"

namespace paceline::test {
namespace {

// As JSON text inside a JSON string.
std::string encoded_again(const std::string& text) {
  return '"' + replaced(replaced(replaced(text, '\\', R"(\\)"), '"', R"(\")"), '\n', " ") + '"';
}

TEST(OwnJson, GivesNoTimeToAWrongAnswerInEitherOrderOfFields) {
  const std::string results = R"("results": [{"benchmark": "a", "backend": "omp", "status": "wrong",
    "metrics": [{"name": "time", "unit": "s", "better": "lower", "value": 1}]}])";
  const std::string head = R"("format": "paceline-run", "version": 1)";
  EXPECT_THAT(cases_in("{" + head + "," + results + "}"), ElementsAre("a@omp wrong"));
  EXPECT_THAT(cases_in("{" + results + "," + head + "}"), ElementsAre("a@omp wrong"));
  EXPECT_THAT(error_in("{" + head + R"(, "results": [{"benchmark": 1}]})"),
              StartsWith("f: results[0].benchmark: expected text"));
  EXPECT_THAT(error_in("{" + head + R"(, "results": {}})"), HasSubstr("expected an array"));
}

TEST(AnyJson, IsRefusedPastAHundredLevels) {
  const std::string deep = std::string(100, '[') + std::string(100, ']');
  for (const std::string& text :
       {"[" + deep + "]", R"({"context": )" + deep + "}", encoded_again(R"({"results": )" + deep),
        R"({"format": "paceline-run", "version": 1, "results": )" + deep + "}"}) {
    EXPECT_THAT(error_in(text), HasSubstr("more than 100 levels")) << text;
  }
}

TEST(AnyJson, MustStandAloneInItsFile) {
  EXPECT_THAT(error_in("```json\n{\"results\": []}\n```\n"),
              HasSubstr("other text round its JSON"));
}

TEST(Hyperfine, JsonGivesSamplesParametersAndFailures) {
  const std::string text = R"({"results": [
    {"command": "a", "mean": 4, "stddev": null, "user": 0.5, "system": 0.25, "times": [1, 9, 2],
     "exit_codes": [0, 0, 0], "memory_usage_byte": [9, 8, 8], "parameters": {"n": "16"}},
    {"command": "b", "mean": 1, "times": [1], "exit_codes": [null]},
    {"command": "b", "mean": 0, "times": [0]}]})";
  EXPECT_THAT(cases_in(text), ElementsAre("a/n=16@command time=2 s", "b@command failed",
                                          "b/occurrence=2@command time=0 s"));
  EXPECT_THAT(metrics_in(text),
              ElementsAre("time=2 s", "user=0.5 s", "system=0.25 s", "peak_memory=8 B"));
}

TEST(Hyperfine, APeakOfAllCommandsSoFarIsNoCommandsOwn) {
  const paceline::Run run = run_in(R"({"results": [
    {"command": "large", "mean": 1, "memory_usage_byte": [900, 901]},
    {"command": "small", "mean": 1, "memory_usage_byte": [901, 901]}]})");
  for (const Result& result : run.results) EXPECT_EQ(result.metric("peak_memory"), nullptr);
}

TEST(Directions, AreUnknownWhereNeitherUnitNorFileGivesOne) {
  EXPECT_THAT(cases_in(R"({"results": [{"label": "a", "value": 1, "unit": "points"},
    {"label": "b", "value": 1, "unit": "points", "lower_is_better": true},
    {"label": "c", "value": 1, "unit": "points", "lower_is_better": false},
    {"label": "d", "value": 1, "unit": "MB"}]})"),
              ElementsAre("a@ur value=1 points unknown", "b@ur value=1 points",
                          "c@ur value=1 points higher", "d@ur value=1 MB"));
  EXPECT_THAT(metrics_in(R"({"tests": [
    {"name": "a", "code": "PASS", "metrics": {"size": 8, "loops_vectorized": 3}}]})"),
              testing::UnorderedElementsAre("size=8 B", "loops_vectorized=3 unknown"));
}

TEST(Directions, ThatAnOlderReleaseGuessedAreForgotten) {
  const auto stored = [](const char* backend, const char* name, const char* unit) {
    Result result{.id = {"a", {}, backend}, .metrics = {{name, unit, Better::lower, 1}}};
    forget_guessed_directions(result);
    return result.metrics[0].better;
  };
  EXPECT_EQ(stored("gbench", "QPS", ""), Better::unknown);
  EXPECT_EQ(stored("lnt", "loops", ""), Better::unknown);
  EXPECT_EQ(stored("compute-benchmarks", "value", "%"), Better::unknown);
  EXPECT_EQ(stored("gbench", "time", "s"), Better::lower);
  EXPECT_EQ(stored("lit", "exec_time", ""), Better::lower);
  EXPECT_EQ(stored("command", "misses", ""), Better::lower);
}

TEST(Lit, RefusesATimeThatIsNoNumber) {
  EXPECT_THAT(error_in(R"({"tests": [
    {"name": "a", "code": "PASS", "metrics": {"compile_time": 9, "exec_time": "n/a"}}]})"),
              StartsWith("f: tests[0].exec_time: expected a number"));
}

TEST(FutharkJson, ADataSetWithoutRuntimesFailsAlone) {
  EXPECT_THAT(cases_in(R"({"a.fut": {"datasets": {"big": {"stderr": "it broke"},
                                                  "small": {"runtimes": [10, 12, 14]}}}})"),
              ElementsAre(testing::EndsWith(" failed"), testing::EndsWith(" time=1.2e-05 s")));
}

TEST(Hyperfine, CsvGivesTheMedian) {
  const std::string text =
      "command,mean,stddev,median,user,system,min,max,parameter_n\n"
      "\"cut -d, -f1\",4,0,2.5,0.5,0.25,1,9,16\n";
  EXPECT_THAT(cases_in(text), ElementsAre("cut -d, -f1/n=16@command time=2.5 s"));
  EXPECT_THAT(metrics_in(text), ElementsAre("time=2.5 s", "user=0.5 s", "system=0.25 s"));
  EXPECT_THAT(error_in(text + "sor"), StartsWith("f: line 3: "));
  expect_no_cut_misreads(text);
}

TEST(Nvbench, ReadsNumbersWrittenAsText) {
  const std::string text = R"({"devices": [{"id": 1, "name": "GPU B"}], "benchmarks": [
    {"name": "copy", "states": [
      {"device": 1, "axis_values": [{"name": "N", "type": "int64", "value": "64"}], "summaries": [
        {"tag": "nv/cold/time/cpu/mean", "data": [{"name": "value", "type": "float64", "value": "3e-3"}]},
        {"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "type": "float64", "value": "2e-3"}]}]},
      {"device": 1, "summaries": null, "is_skipped": true, "skip_reason": "same types"}]}]})";
  EXPECT_THAT(cases_in(text), ElementsAre("copy/Device=1/N=64@nvbench time=0.002 s",
                                          "copy/Device=1@nvbench skipped"));
  EXPECT_EQ(run_in(text).results[0].device, "GPU B");
}

TEST(Nvbench, ReadsTheObjectsOf2021) {
  EXPECT_THAT(cases_in(R"json({"devices": [], "benchmarks": [{"name": "sort", "states": {"T=I8": {
    "axis_values": {"T": {"type": "string", "value": "I8"}},
    "summaries": {"Average GPU Time (Cold)": {"value": {"type": "float64", "value": 0.5}}}}}}]})json"),
              ElementsAre("sort/T=I8@nvbench time=0.5 s"));
}

TEST(Lit, ClaimsNoUnitForAMicrobenchmark) {
  EXPECT_THAT(
      cases_in(R"({"tests": [
    {"name": "s :: a", "code": "PASS", "metrics": {"compile_time": 9, "exec_time": "2", "hash": "12"}},
    {"name": "s :: m", "code": "PASS", "elapsed": 3, "metrics": {"MicroBenchmarks": 1}},
    {"name": "s :: m:BM_x", "code": "PASS", "metrics": {"exec_time": 40}},
    {"name": "s :: b", "code": "FAIL", "metrics": {"exec_time": 1}},
    {"name": "s :: c", "code": "UNSUPPORTED"}]})"),
      ElementsAre("s :: a@lit time=2 s", "s :: m@lit elapsed=3 s", "s :: m:BM_x@lit exec_time=40",
                  "s :: b@lit failed", "s :: c@lit skipped"));
}

TEST(Lnt, ReadsBothVersions) {
  const std::string first =
      R"({"Machine": {"Name": "m"}, "Run": {"Start Time": "2017-07-18 11:28:33"},
    "Tests": [{"Name": "nts.a.b.exec", "Data": [1, 3]}, {"Name": "nts.c.score", "Data": [5]},
              {"Name": "nts.d.exec", "Data": [1]}, {"Name": "nts.d.exec.status", "Data": [1]}]})";
  const std::string second =
      R"({"machine": {"name": "m"}, "run": {"start_time": "2017-07-18T11:28:33.5"},
    "tests": [{"name": "a.b", "execution_time": [1, 3], "hash": "1"}, {"name": "c", "score": 5},
              {"name": "d", "execution_time": 1, "execution_status": 1}]})";
  for (const std::string& text : {first, second}) {
    EXPECT_THAT(cases_in(text),
                ElementsAre("a.b@lnt time=2 s", "c@lnt score=5 higher", "d@lnt failed"));
    EXPECT_EQ(run_in(text).about.started, "2017-07-18T11:28:33Z");
  }
}

constexpr const char* ur_time =
    R"({"label": "submit", "value": 23.5, "unit": "\u03bcs", "lower_is_better": true})";

TEST(UrResults, ReadsAllThreeGenerations) {
  const std::string results = fmt::format(R"("results": [{}], "name": "This PR")", ur_time);
  const paceline::Run first = run_in("[" + encoded_again(ur_time) + "]", "base.json");
  const paceline::Run second =
      run_in(encoded_again("{" + results + R"(, "date": 1735689600.5})"), "12_base.json");
  const paceline::Run third =
      run_in(encoded_again("{" + results + R"(, "git_hash": "abc"})"), "base_20250313_150235.json");
  for (const paceline::Run* run : {&first, &second, &third}) {
    EXPECT_THAT(case_lines(run->results), ElementsAre("submit@ur time=2.35e-05 s"));
    EXPECT_EQ(run->about.name, "base");
  }
  EXPECT_EQ(second.about.started, "2025-01-01T00:00:00Z");
  EXPECT_EQ(third.about.started, "2025-03-13T15:02:35Z");
  EXPECT_EQ(third.about.revision, "abc");
}

TEST(UrResults, TakesARateAsHigherIsBetterWhateverTheFileSays) {
  EXPECT_THAT(cases_in(R"({"results": [
    {"label": "sum", "value": 860, "unit": "bw GB/s", "lower_is_better": true},
    {"label": "count", "value": 9, "unit": "instr", "lower_is_better": true},
    {"label": "bad", "value": 1, "unit": "ms", "passed": false}]})"),
              ElementsAre("sum@ur bandwidth=860 GB/s higher", "count@ur instructions=9 instr",
                          "bad@ur wrong"));
}

TEST(UrResults, ReadsAnEmptyRunAndTheDashboard) {
  EXPECT_THAT(cases_in(encoded_again(R"({"results": [], "git_hash": "unknown"})")), ElementsAre());
  const std::string run = fmt::format(R"({{"results": [{}]}})", ur_time);
  EXPECT_EQ(read_results(R"({"runs": [)" + run + "," + run + "]}", "data.json").size(), 2);
}

}  // namespace
}  // namespace paceline::test
