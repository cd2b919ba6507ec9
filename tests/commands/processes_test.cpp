// What measured programs may leave running, whose memory counts, and the terminal.
#include <fcntl.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Processes : public CommandTest {
 protected:
  // `serve NAME` returns once the server's id is in the file NAME, and among all in `servers`.
  Processes() {
    folder.script("serve", R"sh(rm -f "$1"; mkfifo ready$$
setsid sh -c 'echo $$ >"$0"; echo $$ >>servers; echo >"$1"
              while echo alive; do sleep 0.01; done' "$1" ready$$ &
read -r go <ready$$)sh");
  }

  std::string living_servers() const {
    return output_of("for id in $(cat servers); do ! kill -0 $id 2>&- || echo $id; done");
  }
};

TEST_F(Processes, ADaemonEndsBeforeTheNextCall) {
  output_of(R"sh(paceline run -w 2 --budget 0.1 \
    '[ ! -e id ] || ! kill -0 $(cat id) && ./serve id >/dev/null')sh");
  EXPECT_EQ(living_servers(), "");
}

TEST_F(Processes, AServerThatIsPreparedLastsThroughAllRoundsAndMayPrint) {
  output_of(R"sh(paceline ab --budget 0.5 --prepare '[ -e id ] || ./serve id' \
    'sleep 0.02; kill -0 $(cat id)' 'sleep 0.02; kill -0 $(cat id);')sh");
  EXPECT_EQ(output_of("wc -l <servers"), "1\n");
  EXPECT_EQ(living_servers(), "");
}

TEST_F(Processes, OneSidesServerIsGoneWhenTheOtherSideIsCalled) {
  output_of(R"sh(paceline ab --budget 0.3 --prepare './serve a' --prepare './serve b' \
    'kill -0 $(cat a) && ! kill -0 $(cat b)' 'kill -0 $(cat b) && ! kill -0 $(cat a)')sh");
  EXPECT_EQ(living_servers(), "");
}

TEST_F(Processes, PeakMemoryIsTheCommandsOwn) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer makes every copy of the worker large";
#endif
  folder.write("small.c", "int main(void) { return 0; }");
  const Json run = json_of("cc -static small.c -o small && paceline run -N ./small --once");
  const Json& peak = run.at("results").at(0).at("metrics").back();
  EXPECT_EQ(peak.at("name"), "peak_memory");
  EXPECT_LT(peak.at("value"), 1 << 20);
}

TEST_F(Processes, ACommandThatWantsTheTerminalFailsWithTheCause) {
  const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_EQ(unlockpt(terminal.get()), 0);
  // A session's leader takes the first terminal that it opens as its own.
  const Json run = json_of(std::string("exec <") + ptsname(terminal.get()) + R"sh(
stty sane </dev/tty && paceline run --driver command 'stty sane </dev/tty' --once --timeout 60)sh",
                           1);
  EXPECT_EQ(run.at("results").at(0).at("status"), "failed");
  EXPECT_THAT(run.at("results").at(0).value("message", ""), HasSubstr("/dev/tty"));
}

}  // namespace
}  // namespace paceline::test
