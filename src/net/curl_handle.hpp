// A libcurl transfer with the settings that all of paceline's have. Ctrl-C ends it.
#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>

#include "model/run.hpp"
#include "net/download.hpp"

namespace paceline {

class CurlHandle {
 public:
  explicit CurlHandle(const std::string& url);

  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  // Why it failed; empty if it did not. `on_body` gets each piece, and returns false to stop.
  std::string perform(const std::function<bool(std::string_view)>& on_body,
                      const OnDownloadProgress& on_progress = {});
  long status() const;

  // Of the last reply, after any redirects. The names are in lower case.
  const Settings& headers() const { return headers_; }
  bool is_http_1() const { return is_http_1_; }

 private:
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
  std::array<char, CURL_ERROR_SIZE> cause_{};
  Settings headers_;
  bool is_http_1_ = false;
};

}  // namespace paceline
