#include "support/command_test.hpp"

namespace paceline::test {
namespace {

using RemoteFlags = CommandTest;

TEST_F(RemoteFlags, AreRefusedWhenMalformedOrWithoutUse) {
  for (const char* address :
       {"box", "ssh://", "ssh://-oProxyCommand=x", "ftp://a", "'ssh://a b'"}) {
    EXPECT_THAT(refusal_of(std::string("paceline run stream --on ") + address),
                HasSubstr("it must be"));
  }
  for (const char* option :
       {"--detach", "--setup x", "--slurm-option x", "--ssh-option x", "--remote-dir x"})
    EXPECT_THAT(refusal_of(std::string("paceline run stream ") + option), HasSubstr("has no use"));
}

TEST_F(RemoteFlags, SayWhatToDoAboutNoDeviceSeveralOrAnUnauthorisedOne) {
  const auto refusal_with = [&](const std::string& devices) {
    write_file(folder.path() / "adb",
               "#!/bin/sh\nprintf 'List of devices attached\\n" + devices + "\\n'\n");
    return refusal_of(
        "chmod +x adb; PATH=$PWD:$PATH ANDROID_SERIAL= paceline run stream --on adb://");
  };
  EXPECT_THAT(refusal_with(""), HasSubstr("turn on USB debugging"));
  EXPECT_THAT(refusal_with("A1\\tdevice\\nB2\\tdevice"), HasSubstr("--on adb://A1"));
  EXPECT_THAT(refusal_with("A1\\tunauthorized"), HasSubstr("allow USB debugging"));
}

}  // namespace
}  // namespace paceline::test
