#include "net/github.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ctime>
#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "model/error.hpp"
#include "net/http.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

constexpr std::size_t shortest_secret = 8;  // a shorter value may be anywhere by chance
constexpr int most_tries = 4;
constexpr double longest_wait_seconds = 300;
constexpr int most_pages = 300;
constexpr int most_reply_parts = 50'000;  // 500 for each comment of a page

// Empty where there is no such text.
std::string text_at(const Json& json, const char* path) {
  const Json::json_pointer pointer(path);
  return json.contains(pointer) && json.at(pointer).is_string()
             ? json.at(pointer).get<std::string>()
             : "";
}

// A tree of tiny values takes many times the memory of its text.
Json reply_json(const HttpReply& reply) {
  int parts = 0;
  const auto count = [&](int /*depth*/, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (++parts <= most_reply_parts) return true;
    throw UserError("a reply has over {} keys and values; check GITHUB_API_URL", most_reply_parts);
  };
  return Json::parse(reply.body, count, false);
}

// As GitHub's page on rate limits says. Empty if the reply is no rate limit.
std::optional<double> rate_limit_seconds(const HttpReply& reply, int tries) {
  if (reply.status != 403 && reply.status != 429) return std::nullopt;
  const auto number = [&](const char* header) {
    return std::strtod(reply.header(header).c_str(), nullptr);
  };
  if (!reply.header("retry-after").empty()) return std::max(number("retry-after"), 1.0);
  if (reply.header("x-ratelimit-remaining") == "0")
    return std::max(number("x-ratelimit-reset") - static_cast<double>(std::time(nullptr)), 0.0) + 1;
  if (reply.status == 403 && lower_case(reply.body).find("rate limit") == std::string::npos)
    return {};
  return std::ldexp(60, tries - 1);
}

bool is_passing_failure(const HttpReply& reply) {
  return reply.status == 0 || reply.status >= 500;
}

// The address of a Link header's rel="next".
std::string next_page(const HttpReply& reply) {
  const std::string links = reply.header("link");
  const std::size_t rel = links.find(R"(rel="next")");
  const std::size_t open = links.rfind('<', rel);
  if (rel == std::string::npos || open == std::string::npos) return "";
  return links.substr(open + 1, links.find('>', open) - open - 1);
}

// Of a fixed size, whatever the server sends.
struct MarkedComment {
  std::int64_t id = 0;
  std::string author;  // the login's digest
  bool is_by_person = false;
};

struct Forbidden : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Conversation {
 public:
  Conversation(PullRequest pull, OnRateLimit wait)
      : pull_(std::move(pull)), wait_(std::move(wait)) {}

  Posting post(const std::string& text, const std::string& marker) {
    const std::string body = dump_json({{"body", text + "\n" + marker}});
    // A comment may have been added although its reply was lost, so each try looks for it again.
    for (int tries = 1;; ++tries) {
      if (const std::optional<std::int64_t> id = own_comment(marker)) {
        const HttpReply reply = call("PATCH", fmt::format("{}/comments/{}", issues(), *id), body);
        if (reply.status != 404)
          return {Posting::Outcome::updated, text_at(accepted(reply), "/html_url")};
      }
      const HttpReply reply = call("POST", comments(), body);
      if (!is_passing_failure(reply) || tries == most_tries)
        return {Posting::Outcome::created, text_at(accepted(reply), "/html_url")};
      wait_(cause_of(reply), tries);
    }
  }

 private:
  std::string issues() const {
    return fmt::format("{}/repos/{}/issues", pull_.api, pull_.repository);
  }
  std::string comments() const { return fmt::format("{}/{}/comments", issues(), pull_.number); }

  std::string cause_of(const HttpReply& reply) const {
    const std::string cause = reply.status == 0
                                  ? fmt::format("cannot reach {}: {}", pull_.api, reply.body)
                                  : fmt::format("GitHub answered {} {}", reply.status,
                                                text_at(reply_json(reply), "/message"));
    return std::string(trim(without_secret(cause, pull_.token)));
  }

  HttpReply call(const std::string& method, const std::string& url, const std::string& body = "") {
    const Strings headers{"Authorization: Bearer " + pull_.token,
                          "Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28",
                          "Content-Type: application/json"};
    for (int tries = 1;; ++tries) {
      HttpReply reply = send_request({method, url, headers, body});
      if (const std::optional<double> seconds = rate_limit_seconds(reply, tries)) {
        if (tries == most_tries || !(*seconds <= longest_wait_seconds))
          throw UserError("{}; the rate limit lasts another {:.0f} s", cause_of(reply), *seconds);
        wait_(cause_of(reply), *seconds);
      } else if (is_passing_failure(reply) && method != "POST" && tries < most_tries) {
        wait_(cause_of(reply), tries);
      } else {
        return reply;
      }
    }
  }

  Json accepted(const HttpReply& reply) const {
    if (reply.status / 100 == 2) return reply_json(reply);
    if (reply.status == 403) throw Forbidden(cause_of(reply));
    if (reply.status == 401) throw UserError("{}; check GITHUB_TOKEN", cause_of(reply));
    if (reply.status != 404) throw UserError("{}", cause_of(reply));
    throw UserError("{}; {} has no pull request {}, or the token cannot see it", cause_of(reply),
                    pull_.repository, pull_.number);
  }

  std::vector<MarkedComment> marked_comments(const std::string& marker) {
    const std::string origin =
        pull_.api.substr(0, pull_.api.find('/', pull_.api.find("//") + 2)) + "/";
    std::vector<MarkedComment> marked;
    std::string url = comments() + "?per_page=100";
    for (int page = 0; !url.empty(); ++page) {
      if (!url.starts_with(origin) || page == most_pages)
        throw UserError("the comments' pages lead away from {}, or have no end", pull_.api);
      const HttpReply reply = call("GET", url);
      const Json listed = accepted(reply);
      if (!listed.is_array())
        throw UserError("{} sent no list of comments; check GITHUB_API_URL", pull_.api);
      for (const Json& comment : listed) {
        // A reply that quotes the comment has "> " before its marker.
        const bool is_marked = trim(text_at(comment, "/body")).ends_with("\n" + marker);
        if (is_marked && comment.value("id", Json()).is_number_integer()) {
          marked.push_back({comment.at("id"), digest(text_at(comment, "/user/login")),
                            text_at(comment, "/user/type") == "User"});
        }
      }
      url = next_page(reply);
    }
    return marked;
  }

  // Anyone can write the marker. A person's token has a login; a workflow's is refused the
  // question, and writes as a bot.
  std::optional<std::int64_t> own_comment(const std::string& marker) {
    std::vector<MarkedComment> marked = marked_comments(marker);
    if (marked.empty()) return std::nullopt;
    const HttpReply user = call("GET", pull_.api + "/user");
    const std::string login = user.status == 200 ? text_at(reply_json(user), "/login") : "";
    std::erase_if(marked, [&](const MarkedComment& comment) {
      return login.empty() ? comment.is_by_person : comment.author != digest(login);
    });
    return marked.empty() ? std::nullopt : std::optional(marked.back().id);
  }

  PullRequest pull_;
  OnRateLimit wait_;
};

}  // namespace

std::string take_github_token(const Strings& command_line) {
  std::string token(trim(variable_or("GITHUB_TOKEN", "")));
  const auto holds_token = [&](std::string_view text) {
    return token.size() >= shortest_secret && text.find(token) != std::string_view::npos;
  };
  if (std::ranges::any_of(command_line, holds_token)) {
    throw UserError(
        "the command line holds GITHUB_TOKEN's value, which results and logs would record");
  }

  std::vector<char*> holders;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (holds_token(*entry) || std::string_view(*entry).starts_with("GITHUB_TOKEN="))
      holders.push_back(*entry);
  }
  for (char* entry : holders) {
    unsetenv(std::string(entry, std::strcspn(entry, "=")).c_str());
    explicit_bzero(entry, std::strlen(entry));  // /proc shows the first environment to children
  }
  return token;
}

std::string without_secret(const std::string& text, const std::string& token) {
  return token.size() < shortest_secret ? text : replace_all(text, token, "[token]");
}

Posting post_comment(const PullRequest& pull, const std::string& text, const std::string& marker,
                     const OnRateLimit& wait) try {
  return Conversation(pull, wait).post(text, marker);
} catch (const Forbidden& forbidden) {
  return {Posting::Outcome::forbidden, forbidden.what()};
}

}  // namespace paceline
