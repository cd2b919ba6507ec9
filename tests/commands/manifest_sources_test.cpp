#include "support/http_server.hpp"
#include "support/suite_test.hpp"

namespace paceline::test {
namespace {

class ManifestSources : public SuiteTest {
 protected:
  std::string packed_project() const {
    folder.write("p-1.0/in", "5\n");
    output_of("tar czf p.tar.gz p-1.0");
    return text_of("p.tar.gz");
  }

  std::string archive_keys(const std::string& url) const {
    return "archive = '" + url + "'\nsha256 = '" + output_of("sha256sum p.tar.gz").substr(0, 64) +
           "'\n";
  }

  // The benchmark's value is the number that `line` prints.
  void write_suite(const std::string& keys, const std::string& line) const {
    write_manifest("[suite.s]\n" + keys + "\n[[suite.s.benchmark]]\nname = 'b'\nrun = '" + line +
                   "'\nmetrics = { name = 'n', pattern = '^([0-9]+)$', better = 'lower' }\n");
  }

  double value(const std::string& options = "") const {
    return main_value(results_of("s " + options).at(0));
  }
  std::string failure() const { return results_of("s", 1).at(0).at("message"); }

  HttpServer server;
};

TEST_F(ManifestSources, AnArchiveAndItsDataAreFetchedOnce) {
  const std::string archive = server.offer("/p.tar.gz", packed_project());
  const std::string data = server.offer("/n.txt?v=1", "20\n");
  write_suite(archive_keys(archive) + "build = 'cp in out'\ndata = ['" + data +
                  "', { url = 'p.tar.gz', unpack = true, name = 'more' }]",
              "expr $(cat out) + $(cat {data}/n.txt) + $(cat {data}/more/p-1.0/in)");
  EXPECT_EQ(value(), 30);
  EXPECT_EQ(value("--env ANOTHER_BUILD=1"), 30);
  EXPECT_EQ(server.requests("/p.tar.gz"), 1);
  EXPECT_EQ(server.requests("/n.txt?v=1"), 1);
  EXPECT_THAT(refusal_of("paceline run s --rev main"), HasSubstr("comes from an archive"));
  EXPECT_THAT(refusal_of("paceline bisect v1 v2 s"), HasSubstr("comes from an archive"));
}

TEST_F(ManifestSources, ACutOffDownloadFailsOnlyItsSuiteAndIsTriedAgain) {
  const std::string packed = packed_project();
  write_suite(archive_keys(server.offer_half("/p", packed)), "cat in");
  write_manifest(text_of("paceline.toml") + "[[suite.other.benchmark]]\nname = 'b'\nrun = 'true'");
  const Json results = results_of("paceline.toml", 1);
  EXPECT_THAT(results[0]["message"], HasSubstr("cannot download"));
  EXPECT_EQ(results[1]["status"], "ok");
  server.offer("/p", "something else");
  EXPECT_THAT(failure(), HasSubstr("has the SHA-256"));
  server.offer("/p", packed);
  EXPECT_EQ(value(), 5);
}

TEST_F(ManifestSources, AKilledDownloadIsNotTakenForTheFile) {
  write_suite("data = '" + server.offer_half("/n", "1234", true) + "'", "cat {data}/n");
  {
    Child running(shell_command("exec paceline run s"), Link::all_output);
    while (server.requests("/n") == 0 && !running.has_ended())
      running.read_line(after_seconds(0.05));
    running.read_line(after_seconds(0.1));
  }
  server.offer("/n", "1234");
  EXPECT_EQ(value(), 1234);
}

TEST_F(ManifestSources, AKilledBuildOfAComponentIsNotTakenForAFinishedOne) {
  commit_in("lib");
  const std::string step = "echo 1 > n; if rm " + (outside.path() / "die").string() +
                           "; then kill -9 $PPID; exit; fi; echo 2 > n";
  write_suite("needs = 'lib'\n[component.lib]\ngit = 'lib'\nbuild = '" + step + "'",
              "cat {lib.source}/n");
  outside.write("die", "");
  EXPECT_FALSE(shell("paceline run s").exit.ok());
  EXPECT_EQ(value("--no-rebuild"), 2);
}

TEST_F(ManifestSources, ComponentsArePatchedInstalledFoundAndRunUnder) {
  folder.write("lib/CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.16)\nproject(l NONE)\n"
               "install(PROGRAMS answer DESTINATION bin)\n");
  folder.script("lib/answer", "echo 1");
  commit_in("lib");
  commit_in("extra", "echo 300 > n");
  write_suite(R"(needs = ["middle"]
[component.middle]
git = "extra"
needs = ["lib"]
checkouts = [{ git = "extra", into = "../beside" }]
build = "expr $(answer) + $(cat ../beside/n) > {build}/n && test -d \"${{CMAKE_PREFIX_PATH%%:*}}/bin\""
[component.lib]
git = "lib"
patch = ["sed -i s/1/11/ answer"]
cmake = { install = true }
env = { PATH = "{install}/bin" }
[component.unused]
git = "nowhere")",
              "expr $(answer) + $(cat {middle.build}/n)");
  EXPECT_EQ(value(), 322);
  EXPECT_EQ(value(), 322);  // not patched twice
}

TEST_F(ManifestSources, AFailedComponentIsNamed) {
  write_suite("needs = 'lib'\n[component.lib]\nbuild = 'echo error: no disk; false'", "echo 1");
  EXPECT_THAT(failure(), HasSubstr("component lib: error: no disk"));
}

TEST_F(ManifestSources, AComponentInTheSameTreeFollowsItsRevisionAndItsChanges) {
  write_suite(
      "needs = 'lib'\nbuild = 'test -e out || cp {lib.build}/n out'\n"
      "[component.lib]\nbuild = 'cp n {build}'",
      "cat out");
  commit_in(".", "echo 1 > n");
  for (const int n : {2, 3}) {
    folder.write("n", std::to_string(n) + "\n");
    EXPECT_EQ(value(), n);
  }
  EXPECT_EQ(value("--rev HEAD"), 1);
}

}  // namespace
}  // namespace paceline::test
