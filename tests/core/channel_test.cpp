#include "core/channel.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "fake_device.hpp"
#include "scripted_worker.hpp"

namespace paceline::detail {
namespace {

TEST(Channel, ARequestIsAVerbAndFieldsThatSplitAtTheFirstEqualsSign) {
  const Request request({"open", "p.file=a=b"});
  EXPECT_EQ(request.verb, "open");
  EXPECT_EQ(request.text("p.file"), "a=b");
  EXPECT_EQ(request.text("clock"), "");
  EXPECT_EQ(Request(Strings()).verb, "");
}

TEST(Channel, RequestsArriveInOrderAndMayHoldNewlines) {
  ScriptedWorker worker({{"open", "p.text=two\nlines"}, {"close"}});
  EXPECT_EQ(worker.channel().receive().value().text("p.text"), "two\nlines");
  EXPECT_EQ(worker.channel().receive().value().verb, "close");
  EXPECT_FALSE(worker.channel().receive());
}

TEST(Channel, ARequestThatIsCutOffIsNone) {
  ScriptedWorker worker;
  worker.send_bytes(std::string("sample") + '\0' + "seco");
  EXPECT_FALSE(worker.channel().receive());
}

TEST(Channel, AReplyIsOneLineOfJsonWhateverItHolds) {
  const std::string awkward = "a \"quote\", a \\ and a\nnewline";
  ScriptedWorker worker;
  JsonObject sent;
  sent.text("message", awkward).number("third", 1.0 / 3).number("nan", std::nan(""));
  worker.channel().send("ended", sent.flag("yes", true).encoded("list", json_numbers({1, 0.5})));
  const auto reply = worker.reply("ended");
  EXPECT_EQ(reply["message"], awkward);
  EXPECT_EQ(reply["third"], 1.0 / 3);
  EXPECT_TRUE(reply["nan"].is_null());
  EXPECT_EQ(reply["yes"], true);
  EXPECT_EQ(reply["list"].dump(), "[1,0.5]");
}

TEST(Channel, ItSaysThatItIsWorkingOnlyAfterASilence) {
  ScriptedWorker worker;
  worker.channel().keep_alive();
  EXPECT_THAT(worker.replies("working"), testing::IsEmpty());
  pass_time(0.1);
  worker.channel().keep_alive();
  worker.channel().keep_alive();
  EXPECT_THAT(worker.replies("working"), testing::SizeIs(1));
}

}  // namespace
}  // namespace paceline::detail
