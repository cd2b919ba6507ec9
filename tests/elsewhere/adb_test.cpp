#include "elsewhere/testbed.hpp"

namespace paceline::test {
namespace {

using testing::ElementsAre;

class Adb : public Testbed {
 protected:
  // adbd on Linux has no getprop, so --setup gives it one. The NDK is clang with libc++.
  std::string over_adb(const std::string& script) const {
    const std::string ndk = "ANDROID_NDK_HOME=" + source_file("tests/testbed/ndk").string();
    return script_under({source_file("tests/testbed/with-adb"), testbed_folder() / "adbd"},
                        R"(--on adb:// --remote-dir "$remote" --setup 'getprop() { echo 34; }')",
                        "export " + shell_line({ndk}) + "\n" + script);
  }
};

TEST_F(Adb, PushesStaticProgramsAndCleansOnlyItsOwn) {
  fs::create_directories(remote / "stream/triad");
  write_file(remote / "stream/triad/mine", "");
  over_adb(R"sh(
unset ANDROID_NDK_HOME; on=(--on adb:// --remote-dir "$remote")
paceline run stream/triad -b serial:portable,omp:portable,opencl -p n=1000 -p type=f32 -o a.json --no-wait
[ "$(find "$remote/stream/triad" -type f -executable -exec ldd {} \; 2>&1 | grep -c 'not a dynamic')" = 2 ]
paceline clean stream; [ "$(ls "$remote/stream/triad")" = mine ]
paceline clean)sh");
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("ok", "ok", "ok"));
  EXPECT_THAT(column_in("a.json", "command"), testing::Each(testing::StartsWith("adb -s ")));
  EXPECT_TRUE(fs::exists(remote / "stream/triad/mine"));
  EXPECT_FALSE(fs::exists(remote / "paceline-remote"));
}

TEST_F(Adb, PassesArgumentsByteForByteAndBringsLogsBack) {
  write_argument_checker();
  over_adb(fmt::format(R"sh(paceline run ./check --once --no-wait -- {} expected
ends_with 1 paceline run ./check --once --no-wait -o a.json -- other expected)sh",
                       shell_line({awkward})));
  EXPECT_THAT(read_file(column_in("a.json", "log").at(0)), HasSubstr("differ"));
}

TEST_F(Adb, EndsTheBenchmarkWhenTheDeviceGoesAndResumesAComparison) {
  const std::string said = over_adb(R"sh(
paceline run --driver command true --once --no-wait # builds the worker, which `await` would not wait for
slow="[ -e $PWD/again ] || { echo \$\$ >$PWD/pid; exec sleep 100; }; sleep 0.03"
paceline ab 'sleep 0.01' "$slow" --no-wait & job=$!
await '[ -s pid ]'; adb disconnect "$ANDROID_SERIAL"; ends_with 1 wait $job
await '! kill -0 "$(cat pid)" 2>/dev/null'
ends_with 2 command paceline ab --resume
adb connect "$ANDROID_SERIAL"; adb wait-for-device; touch again
command paceline ab --resume --no-wait -o a.json)sh");
  EXPECT_THAT(said, HasSubstr("was lost"));
  EXPECT_THAT(said, HasSubstr("adb sees no device"));
  EXPECT_THAT(column_in("a.json", "verdict"), ElementsAre("slower"));
}

TEST_F(Adb, IsWhatUnibenchMeansByMali) {
  const std::string said = over_adb(R"sh(
go() { command paceline unibench "$@" Polybench/2MM --size mini "${on[@]:2}" --no-wait; }
go compile -mali; [ -d "$remote/Polybench/2MM" ]
go -mali run
go clean -mali; [ ! -e "$remote/Polybench" ])sh");
  EXPECT_THAT(said, HasSubstr("Device Runtime ("));
  EXPECT_THAT(said, HasSubstr("Percent: 0"));
}

TEST_F(Adb, BuildsWithTheNdkForAndroidAndLeavesOutOpenClWithoutIt) {
  const std::string said = over_adb(R"sh(
ANDROID_NDK_HOME= ends_with 1 paceline run stream/triad -b opencl -p n=1000 --no-wait
NDK_TARGETS=$PWD/targets paceline run stream/triad -b serial:portable,opencl -p n=1000 -p type=f32 -o a.json --no-wait
sort -u targets)sh");
  EXPECT_THAT(said, HasSubstr("set ANDROID_NDK_HOME"));
  EXPECT_THAT(said, HasSubstr("--target=x86_64-linux-android26"));
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("ok", "ok"));
  EXPECT_THAT(json_in("a.json")["toolchain"].value("cxx", ""), HasSubstr("clang"));
}

}  // namespace
}  // namespace paceline::test
