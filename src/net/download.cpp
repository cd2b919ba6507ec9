#include "net/download.hpp"

#include <curl/curl.h>
#include <openssl/evp.h>

#include <array>
#include <cstring>
#include <fstream>
#include <memory>

#include "model/error.hpp"
#include "model/text.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

constexpr long most_redirects = 10;
constexpr long stall_seconds = 60;

struct Transfer {
  std::ofstream file;
  const OnDownloadProgress& on_progress;
  bool ends_by_closing = false;  // then a dropped link looks like the end
  std::exception_ptr stopped_by;
};

std::size_t on_transfer_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  std::ofstream& file = static_cast<Transfer*>(state)->file;
  return file.write(bytes, static_cast<std::streamsize>(count)).good() ? count : 0;
}

std::size_t on_transfer_header(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  const std::string line = lower_case(std::string_view(bytes, count));
  bool& ends_by_closing = static_cast<Transfer*>(state)->ends_by_closing;
  if (line.starts_with("http/")) ends_by_closing = line.starts_with("http/1");
  if (line.starts_with("content-length:") || line.starts_with("transfer-encoding:")) {
    ends_by_closing = false;
  }
  return count;
}

// An exception must not pass through the library.
int on_transfer_progress(void* state, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/,
                         curl_off_t /*sent*/) {
  Transfer& transfer = *static_cast<Transfer*>(state);
  try {
    throw_if_interrupted();
    if (transfer.on_progress) transfer.on_progress(done, total);
    return 0;
  } catch (...) {
    transfer.stopped_by = std::current_exception();
    return 1;
  }
}

// Returns whether the protocol vouches that nothing is missing.
bool transfer_to(const std::string& url, const fs::path& draft,
                 const OnDownloadProgress& on_progress) {
  Transfer transfer{std::ofstream(draft, std::ios::binary), on_progress};
  std::array<char, CURL_ERROR_SIZE> cause{};
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, "paceline");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, most_redirects);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_CONNECTTIMEOUT, stall_seconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, stall_seconds);
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_WRITEFUNCTION, on_transfer_bytes);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_HEADERFUNCTION, on_transfer_header);
  set(CURLOPT_HEADERDATA, &transfer);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, on_transfer_progress);
  set(CURLOPT_XFERINFODATA, &transfer);

  const CURLcode code = curl_easy_perform(curl.get());
  if (transfer.stopped_by) std::rethrow_exception(transfer.stopped_by);
  transfer.file.close();
  if (!transfer.file) throw UserError("cannot write {}: {}", draft.string(), std::strerror(errno));
  if (code != CURLE_OK) {
    throw UserError("cannot download {}: {}", url,
                    cause[0] == 0 ? curl_easy_strerror(code) : cause.data());
  }
  long status = 0;
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status != 0 && status != 200 && status != 203) {
    throw UserError("cannot download {}: the server answered {}, not with the file", url, status);
  }
  return !transfer.ends_by_closing;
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
  if (sha256.empty() && is_whole) return;
  if (sha256.empty()) {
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
