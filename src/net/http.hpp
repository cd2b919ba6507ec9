// One HTTP request whose reply is small enough to hold in memory.
#pragma once

#include "model/run.hpp"
#include "model/text.hpp"

namespace paceline {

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

// Throws UserError if the reply is too large.
HttpReply send_request(const HttpRequest& request);

}  // namespace paceline
