// Transfers through libcurl, with the settings that all of paceline's have. Ctrl-C ends them.
#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>

#include "model/run.hpp"
#include "model/text.hpp"
#include "net/download.hpp"

namespace paceline {

using OnBytes = std::function<bool(std::string_view)>;

class CurlHandle {
 public:
  explicit CurlHandle(const std::string& url);

  template <typename Value>
  void set(CURLoption option, Value value) {
    require_known(curl_easy_setopt(handle_.get(), option, value));
  }

  // Why it failed; empty if it did not. `on_body` gets each piece, and returns false to stop.
  std::string perform(const OnBytes& on_body, const OnDownloadProgress& on_progress = {});
  long status() const;

  // Of the last reply, after any redirects. The names are in lower case.
  const Settings& headers() const { return headers_; }
  bool is_http_1() const { return is_http_1_; }

 private:
  static void require_known(CURLcode outcome);

  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
  std::array<char, CURL_ERROR_SIZE> cause_{};
  Settings headers_;
  bool is_http_1_ = false;
};

struct HttpRequest {
  std::string method;
  std::string url;
  Strings headers;  // Authorization never follows a redirect to another host
  std::string body;
};

struct HttpReply {
  long status = 0;   // 0: there was none, and the body says why
  Settings headers;  // by their names in lower case
  std::string body;

  std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

// The reply is held in memory. Throws UserError if the reply is too large.
HttpReply send_request(const HttpRequest& request);

}  // namespace paceline
