#include "formats/result_json.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "import/result_file.hpp"
#include "model/text.hpp"
#include "support/sample_records.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using test::user_error_of;
using testing::AllOf;
using testing::HasSubstr;

constexpr const char* minimal_run = R"({"format": "paceline-run", "version": 1, "colour": "red",
  "machines": {"local": {}}, "results": [{"benchmark": "a", "backend": "omp", "status": "ok",
  "metrics": [{"name": "time", "unit": "s", "better": "lower", "samples": [3, 1, 2]}]}]})";

std::string parse_error(const std::string& text) {
  return user_error_of([&] { parse_json(text, "a.json"); });
}

std::vector<Record> read_text_as_file(const std::string& text) {
  const test::TempDir folder;
  return read_result_file(folder.write("a.json", text));
}

std::string file_error(const std::string& text) {
  return user_error_of([&] { read_text_as_file(text); });
}

TEST(ParseJson, NamesOriginPlaceAndCause) {
  EXPECT_THAT(parse_error("{\n  \"a\": ?}"), HasSubstr("a.json: line 2, column 8: not valid JSON"));
  EXPECT_THAT(parse_error(" \n"), HasSubstr("a.json: it is empty"));
  EXPECT_THAT(parse_error("[1e999]"), HasSubstr("overflow"));
  EXPECT_THAT(parse_error("\xff\xfe{"), HasSubstr("UTF-16"));
}

TEST(ParseJson, SaysThatTextIsCutOffWhereverItEnds) {
  const std::string text = dump_json(test::full_run());
  for (std::size_t size = 1; size < text.size(); ++size) {
    ASSERT_THAT(parse_error(text.substr(0, size)), HasSubstr("cut off")) << size;
  }
}

TEST(ParseJson, RefusesDeepNestingButNotBracketsInText) {
  EXPECT_EQ(parse_error(std::string(100, '[') + std::string(100, ']')), "no error");
  EXPECT_THAT(parse_error(std::string(1'000'000, '[')), HasSubstr("column 101"));
  EXPECT_EQ(parse_error(R"("\")" + std::string(200, '[') + "\""), "no error");
}

TEST(DumpJson, ReplacesBytesThatAreNotUtf8) {
  EXPECT_EQ(dump_json("a\xff"), "\"a\uFFFD\"");
}

TEST(ResultJson, RunSurvivesARoundTrip) {
  const Json json = test::full_run();
  const auto run = parse_json(dump_json(json), "test").get<paceline::Run>();
  EXPECT_EQ(Json(run), json);
  EXPECT_EQ(run.results[0].id, test::full_run().results[0].id);
  EXPECT_EQ(run.about.machines, test::full_provenance().machines);
  EXPECT_EQ(run.about.seed, ~0ULL);
  EXPECT_EQ(json["results"][0]["params"]["n"], 1LL << 40);
  EXPECT_EQ(json["results"][0]["metrics"][1]["better"], "higher");
  EXPECT_EQ(json["results"][1]["status"], "wrong");
}

TEST(BriefJson, ReadsBackAsTheSameResult) {
  std::vector<Result> results = test::full_run().results;
  results.emplace_back().id = {.benchmark = "a \"b\"\n\\ é", .backend = "omp"};
  results.back().metrics = {{.name = "time", .value = 0.1 + 0.2, .samples = {1e300, no_value}}};
  for (const Result& result : results) {
    const auto read = parse_json(brief_json(result), "test").get<Result>();
    EXPECT_EQ(dump_json(read), dump_json(result));
  }
}

TEST(ResultJson, DoubtsAreStoredAsTextAndGetTheirCodesBack) {
  using enum Doubt::Code;
  Result result{.doubts = {{"a note of the harness"}}};
  for (const auto code : {throttled, crowded, shared_gpu, empty_loop, old_harness})
    result.doubts.push_back(Doubt::of(code));
  const Json json = result;
  EXPECT_EQ(json["flags"],
            Json({"a note of the harness", "the GPU was throttled",
                  "it often waited for a core: the machine was busy",
                  "another process used the GPU, and its work may be in the time",
                  "at the empty-loop floor: the optimiser may have removed the work",
                  "it had the first-call check only: build it again with this version's harness"}));
  EXPECT_EQ(json.get<Result>().doubts, result.doubts);
}

TEST(ResultJson, AVerdictsLogsTravelBetweenProcessesButAreInNoFile) {
  const CaseVerdict verdict{.logs = {"/logs/a.log"}};
  EXPECT_EQ(Json(verdict).get<CaseVerdict>().logs, verdict.logs);
  EXPECT_EQ(case_to_file_json(verdict), Json(CaseVerdict{}));
}

TEST(BriefJson, LeavesOutWhatHasItsDefault) {
  const Result result{.id = {.benchmark = "a", .backend = "omp"}, .metrics = {{}}, .bytes = 0};
  EXPECT_EQ(brief_json(result),
            R"({"benchmark":"a","backend":"omp","status":"ok","metrics":[{"name":"time",)"
            R"("unit":"s","better":"lower","value":null}],"bytes":0})");
}

TEST(ResultJson, ComparisonSurvivesARoundTrip) {
  const Json json = test::full_comparison();
  EXPECT_EQ(Json(parse_json(dump_json(json), "test").get<Comparison>()), json);
  EXPECT_EQ(json["new"]["label"], "HEAD");
  EXPECT_EQ(json["cases"][0]["new"], 2);
  EXPECT_DOUBLE_EQ(json["geomean"].get<double>(), 2);
}

TEST(ResultJson, NumbersThatAreNotFiniteAreNull) {
  const Json json = Metric{.value = HUGE_VAL, .samples = {no_value}};
  EXPECT_TRUE(json["value"].is_null());
  EXPECT_TRUE(json["samples"][0].is_null());
  EXPECT_TRUE(std::isnan(json.get<Metric>().value));
}

TEST(ResultFile, FillsInWhatIsMissingAndIgnoresWhatIsUnknown) {
  const auto records = read_text_as_file(std::string("\xef\xbb\xbf") + minimal_run + "\r\n");
  const Result& result = std::get<paceline::Run>(records.at(0)).results.at(0);
  EXPECT_EQ(result.id.name(), "a@omp");
  EXPECT_EQ(result.metrics.at(0).value, 2);
  EXPECT_FALSE(result.verified.has_value());
}

TEST(ResultFile, ReadsAnArrayOfRecords) {
  const auto records =
      read_text_as_file(dump_json(Json::array({test::full_comparison(), test::full_run()})));
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(std::get<Comparison>(records[0]).margin, 0.01);
  EXPECT_EQ(std::get<paceline::Run>(records[1]).results.size(), 2);
}

TEST(ResultFile, ErrorsNameTheFileAndTheField) {
  Json json = test::full_run();
  json["results"][1]["status"] = "fine";
  EXPECT_THAT(file_error(dump_json(json)), HasSubstr("a.json: results[1].status: expected ok or"));
  json["results"][0]["metrics"][0]["samples"][2] = "fast";
  EXPECT_THAT(
      file_error(dump_json(Json::array({json}))),
      HasSubstr(R"([0].results[0].metrics[0].samples[2]: expected a number, found "fast")"));
  json.erase("results");
  EXPECT_THAT(file_error(dump_json(json)), HasSubstr(R"(the field "results" is missing)"));
  json["version"] = 2;
  EXPECT_THAT(file_error(dump_json(json)), AllOf(HasSubstr("version 2"), HasSubstr("upgrade")));
  for (const char* other : {"{}", "[]", "7", R"({"format": 1})"}) {
    EXPECT_THAT(file_error(other), HasSubstr("known format: paceline-run")) << other;
  }
}

TEST(ResultFile, RefusesWhatCannotBeRead) {
  const test::TempDir folder;
  const auto error = [](const auto& file) {
    return user_error_of([&] { read_result_file(file); });
  };
  EXPECT_THAT(error(folder.path() / "none.json"), HasSubstr("No such file"));
  EXPECT_THAT(error(folder.path()), HasSubstr("Is a directory"));
  const auto huge = folder.write("huge.json", "");
  std::filesystem::resize_file(huge, largest_result_file + 1);
  EXPECT_THAT(error(huge), HasSubstr("at most 1 GiB"));
}

int run_python(Strings arguments) {
  arguments.insert(arguments.begin(), "/usr/bin/python3");
  return std::system((shell_line(arguments) + " 2>/dev/null").c_str());
}

// Stricter than the schema: a field that it does not describe is an error.
bool fits_schema(const std::string& schema, const Json& json) {
  constexpr const char* script = R"(
import json, sys, jsonschema
close = lambda part: dict(part, additionalProperties=False) if "properties" in part else part
jsonschema.validate(json.loads(sys.argv[2]), json.load(open(sys.argv[1]), object_hook=close)))";
  const std::string file = PACELINE_SOURCE_DIR "/schemas/" + schema + ".schema.json";
  return run_python({"-c", script, file, dump_json(json)}) == 0;
}

TEST(Schemas, DescribeEveryFieldThatIsWritten) {
  if (run_python({"-c", "import jsonschema"}) != 0) GTEST_SKIP() << "needs python3-jsonschema";
  Json run = test::full_run();
  EXPECT_TRUE(fits_schema("run", run));
  EXPECT_TRUE(fits_schema("comparison", test::full_comparison()));
  run["results"][0]["status"] = "fine";
  EXPECT_FALSE(fits_schema("run", run));
}

}  // namespace
}  // namespace paceline
