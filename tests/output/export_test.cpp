#include <gmock/gmock.h>

#include <locale>

#include "import/result_file.hpp"
#include "output/exports/markdown.hpp"
#include "output/exports/output.hpp"
#include "output/exports/writers.hpp"
#include "support/sample_records.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using test::judged_case;
using test::timed_result;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr std::array all_formats{Format::table, Format::json, Format::csv, Format::csv_long,
                                 Format::markdown};

std::string export_of(std::vector<Result> results, Format format) {
  return render({Run{{}, std::move(results)}}, format, {});
}

TEST(Formats, AreFoundByNameOrExtensionInAnyCase) {
  EXPECT_EQ(parse_format("CSV-long"), Format::csv_long);
  EXPECT_EQ(parse_format("md"), Format::markdown);
  EXPECT_EQ(format_of_file("a.b/Out.JSON"), Format::json);
  EXPECT_THAT(test::user_error_of([] { parse_format(""); }), HasSubstr("table, json, csv"));
  EXPECT_THAT(test::user_error_of([] { format_of_file("out"); }), HasSubstr(".json, .csv, .md"));
}

TEST(JsonReport, IsReadBackUnchanged) {
  const test::TempDir folder;
  const std::vector<Record> records{test::full_run(), test::full_comparison(), paceline::Run{}};
  const std::string text = render(records, Format::json, {});
  EXPECT_THAT(text, StartsWith("["));
  EXPECT_EQ(render(read_result_file(folder.write("a", text)), Format::json, {}), text);
  EXPECT_THAT(render({records[0]}, Format::json, {}), StartsWith(R"({"format": "paceline-run")"));
}

TEST(Csv, WideHasAColumnPerBackEndInSeconds) {
  Result wrong = timed_result({"a", {{"n", 2}}, "cuda", "tuned"}, 9);
  wrong.status = Status::wrong;
  const Result rate{.id = {"b", {{"benchmark", -1}}, "command"},
                    .metrics = {{"rate", "Mkeys/s", Better::higher, 12.5}}};
  EXPECT_EQ(
      export_of({wrong, timed_result({"a", {{"n", 2}}, "serial"}, 0.0011), rate}, Format::csv),
      "benchmark,p.benchmark,n,serial,cuda:tuned,command (Mkeys/s)\n"
      "a,,2,0.0011,,\n"
      "b,-1,,,,12.5\n");
}

TEST(Csv, LongHasARowPerCaseAndMetric) {
  const Strings lines = split(render({test::full_run()}, Format::csv_long, {}), '\n');
  ASSERT_EQ(lines.size(), 5);
  EXPECT_EQ(lines[0],
            "benchmark,a,n,type,backend,variant,machine,device,status,verified,metric,unit,better,"
            "value,spread,samples,steady,bytes,flops,flags,message");
  EXPECT_EQ(lines[2],
            "stream/triad,2,1099511627776,f64,omp,tuned,node,Xeon,ok,true,rate,items/s,higher,7,,1,"
            "false,24000000,2000000,throttled,");
  EXPECT_EQ(lines[3], "sum,,,,cuda,portable,local,,wrong,false,,,,,,,,,,,y[3] is nan");
}

TEST(Csv, ComparisonsHaveARowPerCase) {
  EXPECT_THAT(
      render({test::full_comparison()}, Format::csv, {}),
      HasSubstr(
          "\nparse,4,gbench,tuned,node,rate,GB/s,4,2,unresolved,2,0.5,3,9,true,uneven,450\n"));
  EXPECT_THROW(render({test::full_run(), test::full_comparison()}, Format::csv, {}), UserError);
}

TEST(Csv, SeveralRunsShareOneHeader) {
  const paceline::Run first{{.name = "x"}, {timed_result({"a", {}, "serial"}, 1)}};
  const paceline::Run second{{.name = "x"}, {timed_result({"a", {}, "omp"}, 2)}};
  EXPECT_EQ(render({first, second}, Format::csv, {}),
            "run,benchmark,serial,omp\nx,a,1,\nx (2),a,,2\n");
}

TEST(Csv, TextIsNeverAFormula) {
  for (const std::string text : {"=1+1", "+1", "-O2", "@A1", " =1"}) {
    EXPECT_EQ(csv_text(text), "'" + text);
  }
  EXPECT_EQ(csv_text("a,\"b\"\nc\x1b"), "\"a,\"\"b\"\"\nc\\x1b\"");
  EXPECT_EQ(export_of({timed_result({"=a", {{"=k", "=v"}}, "=b"}, 1)}, Format::csv),
            "benchmark,'=k,'=b\n'=a,'=v,1\n");
}

TEST(Markdown, TextIsNeverMarkup) {
  EXPECT_EQ(markdown_text("a|b\n</script> *c* [d](e) BM_x _y @me a@omp"),
            R"(a\|b\\n&lt;/script&gt; \*c\* \[d\](e) BM_x \_y <span>@</span>me a@omp)");
  const std::string name = "<b>|\n";
  paceline::Run run{{.name = "- " + name}, {timed_result({name, {{name, name}}, name}, 1)}};
  run.results[0].device = name;
  Comparison comparison{.base = {name}, .cases = {judged_case(name, Verdict::slower, 2)}};
  comparison.cases[0].note = name;
  comparison.warnings = {name};
  EXPECT_THAT(render({run, comparison}, Format::markdown, {}),
              AllOf(Not(HasSubstr("<b>")), Not(HasSubstr(";|")), HasSubstr("\n\\- &lt;b&gt;\\|")));
}

TEST(Markdown, ARunIsOneTableWithItsMessages) {
  EXPECT_THAT(render({test::full_run()}, Format::markdown, {}),
              AllOf(StartsWith("**2 cases: 1 ok, 1 wrong**\n"),
                    HasSubstr("| benchmark | cuda@local | omp:tuned@node |\n| :-- | --: | --: |\n"),
                    HasSubstr("| sum | WRONG\\[3\\] |  |\n"), HasSubstr("\n\n    y[3] is nan\n")));
}

TEST(Markdown, AComparisonOpensWithItsVerdictAndFoldsUnchangedCases) {
  Comparison comparison{.paired = true, .base = {"main"}, .next = {"HEAD"}};
  comparison.cases = {judged_case("still", Verdict::same, 1)};
  EXPECT_THAT(markdown_report(comparison), StartsWith("**No change**: HEAD against main\n"));
  comparison.cases.push_back(judged_case("open", Verdict::unresolved, 1));
  EXPECT_THAT(markdown_report(comparison), StartsWith("**1 unresolved**"));
  comparison.cases.push_back(judged_case("bad", Verdict::slower, 1.1));
  const std::string text = markdown_report(comparison);
  EXPECT_THAT(text, StartsWith("**1 slower, 1 unresolved**"));
  const auto fold = text.find("<details><summary>1 unchanged case</summary>");
  EXPECT_THAT(text.substr(0, fold),
              AllOf(HasSubstr("| bad@omp | slower |"), Not(HasSubstr("still"))));
  EXPECT_THAT(text.substr(fold), HasSubstr("| still@omp | same |"));
}

TEST(Exports, WorkWhenAllSamplesAreZero) {
  Result zero = timed_result({"a", {}, "serial"}, 0);
  zero.bytes = 8;
  for (const Format format : all_formats) {
    EXPECT_THAT(export_of({zero}, format),
                AllOf(HasSubstr("serial"), Not(HasSubstr("nan,")), Not(HasSubstr("inf"))));
  }
  EXPECT_EQ(export_of({zero}, Format::csv), "benchmark,serial\na,0\n");
}

TEST(Exports, AreTheSameWithADecimalComma) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  for (const Format format : all_formats) {
    const std::string plain = render({test::full_run()}, format, {});
    const auto before = std::locale::global({std::locale::classic(), new DecimalComma});
    EXPECT_EQ(render({test::full_run()}, format, {}), plain);
    std::locale::global(before);
  }
}

TEST(MarkdownFootnote, ShowsTheCommandOfAWrongCase) {
  const paceline::Run run{.results = {{.id = {"a", {}, "omp"},
                                       .status = Status::wrong,
                                       .message = "y[3]",
                                       .command = "./a open"}}};
  EXPECT_THAT(render({run}, Format::markdown, {}), HasSubstr("    y[3]\n    repeat: ./a open\n"));
}

}  // namespace
}  // namespace paceline
