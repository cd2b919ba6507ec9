// Every made-up secret here has "madeup" in it.
#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>

#include "support/command_test.hpp"
#include "support/http_server.hpp"

namespace paceline::test {
namespace {

class SecretsInCommands : public CommandTest {
 protected:
  SecretsInCommands() { fs::create_directory(folder.path() / "out"); }

  // The line's messages and reports go to out/. Neither they nor the workdir may hold a secret.
  std::string without_leak(const std::string& line, int status = 0) const {
    output_of("{ " + line + "; } >out/said 2>&1", status);
    EXPECT_EQ(
        output_of(
            R"(grep -rl madeup out "$PACELINE_WORKDIR"; find "$PACELINE_WORKDIR" | grep madeup)",
            1),
        "")
        << line;
    return read_file(folder.path() / "out/said");
  }

  std::string seen() const { return read_file(folder.path() / "seen"); }

  // Answers only to bot:madeup-1, with the files of served/.
  std::string private_url(const std::string& path) {
    server.respond_with([this](const std::string& request) -> std::string {
      if (request.find("Basic Ym90Om1hZGV1cC0x") == std::string::npos) {
        return "HTTP/1.1 401 No\r\nWWW-Authenticate: Basic\r\nConnection: close\r\nContent-Length: "
               "0\r\n\r\n";
      }
      const fs::path file =
          folder.path() / "served" / request.substr(5, request.find_first_of("? ", 5) - 5);
      const std::string body = fs::exists(file) ? read_file(file) : "";
      return fmt::format("HTTP/1.1 {}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}",
                         fs::exists(file) ? "200 OK" : "404 No", body.size(), body);
    });
    return replace_all(server.url(path), "://", "://bot:madeup-1@");
  }

  void serve_repository_and_data() const {
    output_of(
        "git init -q r && echo code >r/f && git -C r add f && git -C r commit -qm f && "
        "git clone -q --bare r served/r.git && git -C served/r.git update-server-info && "
        "echo data >served/d");
  }

  // Interrupts paceline at its first call, and from then on records what it is given.
  void write_stopping_script() const {
    folder.script("stop", R"sh([ -e go ] || { touch go; kill -INT $(cat self); sleep 600; }
echo "$SIDE $API_TOKEN $1" >>seen)sh");
  }

  static std::string stoppable(const std::string& arguments) {
    return "sh -c 'echo $$ >self; exec paceline \"$@\"' sh " + arguments;
  }

  HttpServer server;
  const std::string reports = " -o out/r.json -o out/r.md -o out/r.html -o out/r.csv";
};

TEST_F(SecretsInCommands, ReachTheProgramAndNothingElse) {
  folder.script("tell",
                R"(echo "$API_TOKEN|$DB_PASSWORD|$MY_SECRET|$1" | tee -a seen >&2; exit 1)");
  const std::string said = without_leak(
      "MY_SECRET=madeup-3 paceline run --once --driver command './tell db://u:madeup-4@h' "
      "--env API_TOKEN=madeup-1 --env \"DB_PASSWORD=it's madeup\" --env KEY_SIZE=16" +
          reports,
      1);
  EXPECT_EQ(seen(), "madeup-1|it's madeup|madeup-3|db://u:madeup-4@h\n");
  EXPECT_THAT(said, HasSubstr("[API_TOKEN]|[DB_PASSWORD]|[MY_SECRET]|db://u:***@h"));
  const Json run = json_of("paceline show last");
  EXPECT_EQ(run["environment"],
            Json({{"API_TOKEN", "***"}, {"DB_PASSWORD", "***"}, {"KEY_SIZE", "16"}}));
  EXPECT_THAT(read_file(run["results"][0]["log"].get<std::string>()), HasSubstr("[API_TOKEN]"));
}

TEST_F(SecretsInCommands, StayOutOfErrorsAndListings) {
  without_leak("paceline run --once --env-API_TOKEN=madeup-1", 2);
  without_leak("paceline run https://u:madeup-1@h/x", 2);
  without_leak("paceline list --driver command 'get https://u:madeup-1@h/" + std::string(200, 'x') +
               "'");
  folder.write("paceline.toml", "[suite.s.env]\nAPI_TOKEN = madeup1\n");
  EXPECT_THAT(without_leak("paceline list", 2), HasSubstr("paceline.toml:2"));
}

TEST_F(SecretsInCommands, KeepCasesAndSidesApart) {
  without_leak(
      "paceline run --once --driver command 'true db://u:madeup-1@h' "
      "'true db://u:madeup-2@h' -o out/r.jgr" +
      reports);
  const Json results = json_of("paceline show last")["results"];
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[1]["benchmark"], "true db://u:***2@h");

  without_leak(
      "paceline ab 'echo $KEY >>seen' --budget 0.1 --base env.KEY=madeup-1 --new env.KEY=madeup-2" +
      reports);
  const Json comparison = json_of("paceline show last");
  EXPECT_EQ(comparison["base"]["label"], "env.KEY=***");
  EXPECT_EQ(comparison["new"]["label"], "env.KEY=***2");
  EXPECT_EQ(output_of("sort -u seen"), "madeup-1\nmadeup-2\n");
}

TEST_F(SecretsInCommands, InAManifestFetchAndBuild) {
  serve_repository_and_data();
  folder.write("paceline.toml",
               fmt::format(R"([suite.s]
git = "{}"
data = ["{}"]
build = ["echo $BUILD_SECRET"]
[[suite.s.benchmark]]
name = "b"
env = {{ API_TOKEN = "madeup-2" }}
run = "echo $(cat f {{data}}/d) $API_TOKEN | tee {}/seen >&2; false")",
                           private_url("/r.git"), private_url("/d"), folder.path().string()));
  without_leak("BUILD_SECRET=madeup-3 paceline run --once" + reports, 1);
  EXPECT_EQ(seen(), "code data madeup-2\n");
}

TEST_F(SecretsInCommands, AreNotKeptWithAnAddedSuite) {
  serve_repository_and_data();
  const std::string add =
      fmt::format("paceline suite add s --git {} --data {} --run 'cat f {{data}}/d'",
                  private_url("/r.git"), private_url("/d"));
  EXPECT_THAT(without_leak(add + " --env API_TOKEN=madeup-2", 2),
              HasSubstr("API_TOKEN is a secret"));
  EXPECT_THAT(without_leak(add), HasSubstr("is not stored"));
  folder.write(".netrc", "machine 127.0.0.1 login bot password madeup-1\n");
  without_leak("HOME=$PWD paceline run s --once");
}

TEST_F(SecretsInCommands, AreMaskedInOldRuns) {
  output_of(
      "paceline run --driver command 'true db://u:@h' --env API_TOKEN= --once --save old -o "
      "old.json");
  const std::string unmasking =
      R"sed(s/u:@h/u:madeup-1@h/g; s/API_TOKEN=/&madeup-2/g; s/\(API_TOKEN": *"\)/\1madeup-2/)sed";
  output_of(shell_line({"sed", "-i", unmasking, "old.json"}) + " && grep -q madeup-2 old.json");
  without_leak("paceline show old.json" + reports);
  without_leak("paceline compare old.json old.json" + reports);
  without_leak("paceline history old.json" + reports);
  without_leak("paceline import old.json --save imported");

  SQLite::Database(Workdir::store_file_in(workdir), SQLite::OPEN_READWRITE).exec(R"(
    UPDATE runs SET header = replace(header, '***', 'madeup-1');
    UPDATE cases SET name = replace(name, '***', 'madeup-1'), body = replace(body, '***', 'madeup-1'))");
  for (const char* command :
       {"show imported", "runs", "history imported", "compare imported old.json"}) {
    const std::string shown = output_of(fmt::format("paceline {} --format json", command));
    EXPECT_THAT(shown, Not(HasSubstr("madeup"))) << command;
  }
  EXPECT_EQ(json_of("paceline compare imported old.json")["cases"].size(), 1);
}

TEST_F(SecretsInCommands, AreAskedForAgainByResume) {
  write_stopping_script();
  const std::string operands = "--once --driver command 'echo db://u:madeup-2@h >>seen' ./stop ";
  without_leak(stoppable("run " + operands + "--env API_TOKEN=madeup-1"), 130);
  EXPECT_THAT(
      without_leak("paceline run --resume", 2),
      testing::AllOf(HasSubstr("API_TOKEN (or set $API_TOKEN)"), HasSubstr("password for u@h")));
  without_leak("API_TOKEN=madeup-3 paceline run " + operands + "--resume");
  EXPECT_EQ(seen(), "db://u:madeup-2@h\n madeup-3 \n");
  EXPECT_EQ(json_of("paceline show last")["results"].size(), 2);
}

TEST_F(SecretsInCommands, ReturnToTheirOwnSides) {
  write_stopping_script();
  without_leak(
      stoppable("ab --driver command ./stop --budget 0.1 --base env.SIDE=base --new env.SIDE=new "
                "--base env.API_TOKEN=madeup-1 --new env.API_TOKEN=madeup-2"),
      130);
  without_leak("API_TOKEN=madeup-1 paceline ab --resume", 2);
  without_leak("paceline ab --resume --new env.API_TOKEN=madeup-2 --base env.API_TOKEN=madeup-1");
  EXPECT_EQ(output_of("sort -u seen"), "base madeup-1 \nnew madeup-2 \n");
}

TEST_F(SecretsInCommands, FromTheEnvironmentReachOnlyTheSideThatHadThem) {
  write_stopping_script();
  without_leak(stoppable("ab --driver command ./stop --budget 0.1 --new env.SIDE=new --new "
                         "env.API_TOKEN=madeup-1"),
               130);
  without_leak("API_TOKEN=madeup-1 paceline ab --resume");
  EXPECT_EQ(output_of("LC_ALL=C sort -u seen"), "  \nnew madeup-1 \n");
}

TEST_F(SecretsInCommands, AreNotRememberedOfACommandThatIsStillBuilding) {
  write_stopping_script();
  folder.write("paceline.toml", fmt::format(R"([suite.s]
build = ["cd {} && ./stop"]
benchmark = [{{ name = "b", run = "true" }}])",
                                            folder.path().string()));
  without_leak(stoppable("run --once --env API_TOKEN=madeup-1"), 130);
  EXPECT_TRUE(fs::exists(workdir / "paceline-starting.json"));
  without_leak("paceline run --resume --env API_TOKEN=madeup-1");
  EXPECT_EQ(seen(), " madeup-1 \n");
}

}  // namespace
}  // namespace paceline::test
