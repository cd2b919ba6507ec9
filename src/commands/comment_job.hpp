// `paceline comment`: puts a report on a pull request.
#pragma once

#include "request/console.hpp"

namespace paceline {

struct CommentRequest {
  std::string pull_request;
  std::string file;
  std::string key = "report";  // comments with different keys stand side by side
  std::string token;
};

// Says what became of it. If the token may not write, as on a fork's pull request, the report goes
// to the job's summary.
std::string comment_on_pull_request(const CommentRequest& request, Console& console);

}  // namespace paceline
