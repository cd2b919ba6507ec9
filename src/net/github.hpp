// Comments on pull requests, through GitHub's REST API.
#pragma once

#include <functional>

#include "model/text.hpp"

namespace paceline {

// Removes GITHUB_TOKEN from the environment, under that and any other name, so that no child gets
// it. Throws UserError if it is among the words, since those are recorded.
std::string take_github_token(const Strings& command_line);

std::string without_secret(const std::string& text, const std::string& token);

struct PullRequest {
  std::string api;         // https://api.github.com
  std::string repository;  // OWNER/NAME
  std::string number;
  std::string token;
};

struct Posting {
  enum class Outcome { created, updated, forbidden };

  Outcome outcome;
  std::string detail;  // the comment's address, or why the token may not write
};

// Is told why and for how many seconds, and waits.
using OnRateLimit = std::function<void(const std::string& cause, double seconds)>;

// Replaces the token's own comment that ends in `marker`, or adds one. Throws UserError.
Posting post_comment(const PullRequest& pull, const std::string& text, const std::string& marker,
                     const OnRateLimit& wait);

}  // namespace paceline
