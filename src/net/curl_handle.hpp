// A libcurl transfer with the settings that all of paceline's have. Ctrl-C ends it.
#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>

#include "net/download.hpp"

namespace paceline {

class CurlHandle {
 public:
  explicit CurlHandle(const std::string& url);

  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  // Why it failed; empty if it did not.
  std::string perform(const OnDownloadProgress& on_progress);
  long status() const;

 private:
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
  std::array<char, CURL_ERROR_SIZE> cause_{};
};

}  // namespace paceline
