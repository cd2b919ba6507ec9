#include "net/http.hpp"

#include "model/error.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

constexpr long most_redirects = 10;
constexpr long stall_seconds = 60;

struct Watch {
  const OnDownloadProgress& on_progress;
  std::exception_ptr stopped_by;
};

// An exception must not pass through the library.
int on_transfer_progress(void* state, curl_off_t total, curl_off_t done, curl_off_t /*to_send*/,
                         curl_off_t /*sent*/) {
  Watch& watch = *static_cast<Watch*>(state);
  try {
    throw_if_interrupted();
    if (watch.on_progress) watch.on_progress(done, total);
    return 0;
  } catch (...) {
    watch.stopped_by = std::current_exception();
    return 1;
  }
}

std::size_t on_transfer_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  return (*static_cast<const OnBytes*>(state))({bytes, count}) ? count : 0;
}

}  // namespace

CurlHandle::CurlHandle(const std::string& url) {
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, "paceline");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, most_redirects);
  set(CURLOPT_CONNECTTIMEOUT, stall_seconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, stall_seconds);
}

// An older library than the one that paceline was built with would otherwise drop a restriction.
void CurlHandle::require_known(CURLcode outcome) {
  if (outcome != CURLE_UNKNOWN_OPTION) return;
  throw UserError("paceline needs libcurl 7.85 or later, and this is {}",
                  curl_version_info(CURLVERSION_NOW)->version);
}

std::string CurlHandle::perform(const OnBytes& on_body, const OnDownloadProgress& on_progress) {
  const OnBytes on_header = [this](std::string_view line) {
    if (const std::string start = lower_case(line.substr(0, 6)); start.starts_with("http/")) {
      headers_.clear();  // those of a redirect
      is_http_1_ = start == "http/1";
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      headers_[lower_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
    return true;
  };
  set(CURLOPT_WRITEFUNCTION, on_transfer_bytes);
  set(CURLOPT_WRITEDATA, &on_body);
  set(CURLOPT_HEADERFUNCTION, on_transfer_bytes);
  set(CURLOPT_HEADERDATA, &on_header);
  Watch watch{on_progress};
  set(CURLOPT_ERRORBUFFER, cause_.data());
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, on_transfer_progress);
  set(CURLOPT_XFERINFODATA, &watch);
  const CURLcode code = curl_easy_perform(handle_.get());
  if (watch.stopped_by) std::rethrow_exception(watch.stopped_by);
  if (code == CURLE_OK) return "";
  return cause_[0] == 0 ? curl_easy_strerror(code) : cause_.data();
}

long CurlHandle::status() const {
  long status = 0;
  curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
  return status;
}

HttpReply send_request(const HttpRequest& request) {
  constexpr std::size_t largest_reply = std::size_t{32} << 20;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const std::string& header : request.headers)
    curl_slist_append(headers.get(), header.c_str());

  HttpReply reply;
  CurlHandle curl(request.url);
  curl.set(CURLOPT_PROTOCOLS_STR, "http,https");
  curl.set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl.set(CURLOPT_HTTPHEADER, headers.get());
  curl.set(CURLOPT_POSTREDIR, long{CURL_REDIR_POST_ALL});
  if (!request.body.empty()) curl.set(CURLOPT_POSTFIELDS, request.body.c_str());
  const std::string failure = curl.perform(
      [&](std::string_view bytes) { return reply.body.append(bytes).size() <= largest_reply; });
  if (reply.body.size() > largest_reply) {
    throw UserError("the reply from {} is over {} MiB; check that address", request.url,
                    largest_reply >> 20);
  }
  if (!failure.empty()) return {.body = failure};
  reply.status = curl.status();
  reply.headers = curl.headers();
  return reply;
}

}  // namespace paceline
