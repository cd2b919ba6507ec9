// `paceline comment`, against a GitHub on the loopback interface.
#include "formats/result_json.hpp"
#include "process/files.hpp"
#include "support/command_test.hpp"
#include "support/github_mock.hpp"
#include "support/sample_records.hpp"

namespace paceline::test {
namespace {

class Comment : public CommandTest {
 protected:
  Comment() { folder.write("report.md", "first\n"); }

  GitHubMock github;
  std::string post = github.variables() + "paceline comment --pr 7 report.md";
};

TEST_F(Comment, ReplacesItsOwnEarlierOneOnAnyPage) {
  for (int i = 0; i < 250; ++i) github.add_comment("someone", "looks good");
  EXPECT_THAT(output_of(post), HasSubstr("posted"));
  folder.write("report.md", "second\n");
  EXPECT_THAT(output_of(post), HasSubstr("updated"));
  ASSERT_EQ(github.comments.size(), 251);
  EXPECT_THAT(github.body_of(250), testing::StartsWith("second"));
}

TEST_F(Comment, LeavesAloneCopiesByOthersAndOtherKeys) {
  for (const char* author : {"github-actions[bot]", "maintainer"}) {
    github.comments.clear();
    github.author = author;
    github.add_comment("stranger", "mine\n<!-- paceline report -->");
    output_of(post + " && " + post + " --key gpu && " + post);
    ASSERT_EQ(github.comments.size(), 3) << author;
    EXPECT_THAT(github.body_of(0), testing::StartsWith("mine"));
  }
}

TEST_F(Comment, IsNotAddedTwiceWhenTheReplyIsLost) {
  github.loses_a_reply = true;
  output_of(post);
  EXPECT_EQ(github.comments.size(), 1);
}

TEST_F(Comment, WaitsOutAShortRateLimitAndRefusesALongOne) {
  const Json limit{{"message", "API rate limit exceeded"}};
  github.first_replies = {GitHubMock::reply(429, limit, "Retry-After: 1\r\n")};
  EXPECT_THAT(shell(post).errors, HasSubstr("trying again in 1 s"));
  EXPECT_EQ(github.comments.size(), 1);
  github.first_replies = {GitHubMock::reply(
      403, limit, "x-ratelimit-remaining: 0\r\nx-ratelimit-reset: 99999999999\r\n")};
  EXPECT_THAT(refusal_of(post), HasSubstr("rate limit lasts"));
}

TEST_F(Comment, GoesToTheSummaryWhenAForkMayNotWrite) {
  github.may_write = false;
  EXPECT_THAT(output_of("GITHUB_STEP_SUMMARY=summary " + post + " && cat summary"),
              HasSubstr("first"));
  EXPECT_THAT(refusal_of("GITHUB_STEP_SUMMARY= " + post), HasSubstr("pull-requests: write"));
}

TEST_F(Comment, OfThreeThousandRowsKeepsTheWorstAndCountsTheRest) {
  Comparison comparison{.paired = true, .base = {"main"}, .next = {"HEAD"}};
  for (int i = 0; i < 3000; ++i) {
    comparison.cases.push_back(
        judged_case(fmt::format("suite/case{}x", i), Verdict::slower, 1.1 + i / 1000.0));
  }
  folder.write("big.json", dump_json(Json(comparison)));
  output_of("paceline show big.json -o report.md && " + post);
  const std::string body = github.body_of(0);
  EXPECT_THAT(body, HasSubstr("case2999x"));
  EXPECT_THAT(body, Not(HasSubstr("case0x")));
  EXPECT_THAT(body, testing::ContainsRegex("[0-9,]+ more"));
}

TEST_F(Comment, SaysWhatIsMissingOrWrong) {
  EXPECT_THAT(refusal_of(github.variables() + "paceline comment --pr 8 report.md"),
              HasSubstr("no pull request 8"));
  EXPECT_THAT(refusal_of(github.variables() + "paceline comment report.md"), HasSubstr("--pr"));
  const std::string command = "paceline comment --pr 7 report.md";
  EXPECT_THAT(refusal_of(github.variables() + "GITHUB_TOKEN= " + command),
              HasSubstr("GITHUB_TOKEN"));
  EXPECT_THAT(refusal_of(github.variables() + "GITHUB_TOKEN=another-token " + command),
              HasSubstr("Bad credentials"));
  EXPECT_THAT(refusal_of(github.variables() + "GITHUB_REPOSITORY=r " + command),
              HasSubstr("OWNER/NAME"));
  folder.write("report.md", "\n");
  EXPECT_THAT(refusal_of(post), HasSubstr("empty"));
  EXPECT_TRUE(github.comments.empty());
}

TEST_F(Comment, RefusesAReportPastTheLimitEvenFromAPipe) {
  const std::string command = github.variables() + "paceline comment --pr 7 /dev/stdin";
  EXPECT_THAT(refusal_of("yes | " + command), HasSubstr("at most 16 MiB"));
  EXPECT_TRUE(github.comments.empty());
}

TEST_F(Comment, RefusesAReplyPastTheLimitsAtOnce) {
  HttpServer server;
  const std::string path = "/repos/o/r/issues/7/comments?per_page=100";
  const std::string command = github.variables() + "GITHUB_API_URL=" + server.url("") +
                              " paceline comment --pr 7 report.md";
  server.offer(path, std::string(33 << 20, ' '));
  EXPECT_THAT(refusal_of(command), HasSubstr("is over 32 MiB"));
  server.offer(path, std::string(1 << 20, '['));
  EXPECT_THAT(refusal_of(command), HasSubstr("over 50000 keys and values"));
  EXPECT_EQ(server.requests(path), 2);
}

TEST_F(Comment, MasksTheSecretsOfAnOldReport) {
  folder.write("report.md", "get https://bot:made-up@host/x\n");
  output_of(post);
  EXPECT_THAT(github.body_of(0), testing::StartsWith("get https://bot:***@host/x"));
}

TEST_F(Comment, TokenReachesNoBenchmarkLogOrResult) {
  folder.write("paceline.toml", R"([[suite.spy.benchmark]]
name = "env"
run = ["sh", "-c", "env | tee seen"])");
  const std::string token = GitHubMock::token;
  output_of(github.variables() + "COPY=" + token + " paceline run --once -o run.json -o run.html");
  EXPECT_THAT(output_of(R"(grep -rah PACELINE_WORKDIR= . "$PACELINE_WORKDIR")"), HasSubstr("work"));
  EXPECT_EQ(output_of("grep -rl " + token + R"( . "$PACELINE_WORKDIR")", 1), "");
  EXPECT_THAT(refusal_of(github.variables() + "paceline run --env T=" + token),
              Not(HasSubstr(token)));
}

}  // namespace
}  // namespace paceline::test
