#include "net/download.hpp"

#include <openssl/evp.h>

#include <array>
#include <cstring>
#include <fstream>
#include <memory>

#include "model/error.hpp"
#include "model/text.hpp"
#include "net/http.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

// Returns whether the protocol vouches that nothing is missing.
bool transfer_to(const std::string& url, const fs::path& draft,
                 const OnDownloadProgress& on_progress) {
  std::ofstream file(draft, std::ios::binary);
  CurlHandle curl(url);
  curl.set(CURLOPT_FAILONERROR, 1L);
  curl.set(CURLOPT_NETRC, long{CURL_NETRC_OPTIONAL});
  const std::uintmax_t room = usable_space(fs::absolute(draft).parent_path());
  const auto write = [&](std::string_view bytes) { return (file << bytes).good(); };
  const std::string failure = curl.perform(write, [&](std::uintmax_t bytes, std::uintmax_t total) {
    if (std::max(bytes, total) > room)
      throw UserError("cannot download {}: {}", url, beyond_usable_space(room));
    if (on_progress) on_progress(bytes, total);
  });
  file.close();
  if (!file) throw UserError("cannot write {}: {}", draft.string(), std::strerror(errno));
  if (!failure.empty()) throw UserError("cannot download {}: {}", url, failure);
  const long status = curl.status();
  if (status != 0 && status != 200 && status != 203) {
    throw UserError("cannot download {}: the server answered {}, not with the file", url, status);
  }
  // Without either header, an HTTP/1 reply ends when the link closes, as it does when it breaks.
  return !curl.is_http_1() || curl.headers().contains("content-length") ||
         curl.headers().contains("transfer-encoding");
}

void fetch_checked(const std::string& url, const std::string& sha256, const fs::path& draft,
                   const OnDownloadProgress& on_progress) {
  const std::string scheme = lower_case(url.substr(0, url.find("://")));
  bool is_whole = true;
  if (url.starts_with('/')) {
    std::error_code error;
    fs::copy_file(url, draft, error);
    if (error) throw UserError("cannot read {}: {}", url, error.message());
  } else if (scheme == "http" || scheme == "https" || scheme == "file") {
    is_whole = transfer_to(url, draft, on_progress);
  } else {
    throw UserError("cannot download {}: give an http, https or file URL, or a path", url);
  }
  if (sha256.empty()) {
    if (is_whole) return;
    throw UserError("{} comes without a length, so it may be cut off; give its sha256", url);
  }
  const std::string found = sha256_of_file(draft);
  if (found == sha256) return;
  throw UserError("{} has the SHA-256 {}, not {}; it is damaged or has been replaced", url, found,
                  sha256);
}

}  // namespace

void download(const std::string& url, const std::string& sha256, const fs::path& target,
              const OnDownloadProgress& on_progress) {
  const fs::path draft = target.string() + ".part";
  fs::remove(draft);
  try {
    fetch_checked(url, sha256, draft, on_progress);
  } catch (...) {
    fs::remove(draft);
    throw;
  }
  fs::rename(draft, target);
}

std::string sha256_of_file(const fs::path& file) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(),
                                                                      EVP_MD_CTX_free);
  EVP_DigestInit_ex(state.get(), EVP_sha256(), nullptr);
  std::ifstream stream(file, std::ios::binary);
  std::string block(std::size_t{1} << 20, '\0');
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0) {
    throw_if_interrupted();
    EVP_DigestUpdate(state.get(), block.data(), stream.gcount());
  }
  if (!stream.eof()) throw UserError("cannot read {}: {}", file.string(), std::strerror(errno));
  std::array<unsigned char, 32> bytes{};
  EVP_DigestFinal_ex(state.get(), bytes.data(), nullptr);
  std::string digits;
  for (const unsigned char byte : bytes) digits += fmt::format("{:02x}", byte);
  return digits;
}

}  // namespace paceline
