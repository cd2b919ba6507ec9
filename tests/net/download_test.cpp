#include "net/download.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"
#include "support/http_server.hpp"
#include "support/temp_dir.hpp"

namespace paceline::test {
namespace {

using testing::HasSubstr;

// FIPS 180-2, appendix B.1.
constexpr const char* sha256_of_abc =
    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

class Downloading : public testing::Test {
 protected:
  // It must leave nothing behind.
  std::string refusal(const std::string& url, const std::string& sha256 = "") const {
    try {
      download(url, sha256, target);
    } catch (const UserError& error) {
      EXPECT_TRUE(fs::is_empty(folder.path()));
      return error.what();
    }
    return "accepted";
  }

  HttpServer server;
  TempDir folder;
  fs::path target = folder.path() / "file";
};

TEST_F(Downloading, FollowsARedirectAndChecksTheDigest) {
  server.offer("/abc", "abc");
  download(
      server.answer("/old", "HTTP/1.1 302 Found\r\nLocation: /abc\r\nConnection: close\r\n\r\n"),
      sha256_of_abc, target);
  EXPECT_EQ(read_file(target), "abc");
}

TEST_F(Downloading, RefusesOtherContentAndNamesBothDigests) {
  const std::string wanted(64, '0');
  EXPECT_THAT(refusal(server.offer("/abc", "abc"), wanted),
              testing::AllOf(HasSubstr(sha256_of_abc), HasSubstr(wanted)));
}

TEST_F(Downloading, TakesNoErrorPageOrPartForTheFile) {
  EXPECT_THAT(refusal(server.url("/missing")), HasSubstr("404"));
  EXPECT_THAT(refusal(server.offer_half("/half", "abcdef")), HasSubstr("cannot download"));
  EXPECT_THAT(refusal(server.answer("/none", "HTTP/1.1 204 No Content\r\n\r\n")), HasSubstr("204"));
}

TEST_F(Downloading, NeedsADigestWhereTheEndCannotBeTold) {
  const std::string url = server.answer("/abc", "HTTP/1.0 200 OK\r\n\r\nabc");
  EXPECT_THAT(refusal(url), HasSubstr("give its sha256"));
  EXPECT_EQ(refusal(url, sha256_of_abc), "accepted");
}

TEST_F(Downloading, TakesPathsAndFileUrls) {
  const TempDir other;
  const std::string file = other.write("abc", "abc");
  EXPECT_THAT(refusal(file + "d"), HasSubstr("No such file"));
  for (const std::string& url : {file, "file://" + file}) {
    download(url, sha256_of_abc, target);
    EXPECT_TRUE(fs::remove(target)) << url;
  }
}

}  // namespace
}  // namespace paceline::test
