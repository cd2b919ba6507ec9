// GitHub's comments on pull request 7 of o/r, as its REST documentation describes them.
#pragma once

#include <fmt/format.h>

#include <deque>
#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "support/http_server.hpp"

namespace paceline::test {

class GitHubMock {
 public:
  static constexpr const char* token = "ghs_0123456789secret";

  GitHubMock() {
    server_.respond_with([this](const std::string& request) { return respond(request); });
  }

  // To put before a command.
  std::string variables() const {
    return fmt::format("GITHUB_API_URL={} GITHUB_REPOSITORY=o/r GITHUB_TOKEN={} ",
                       server_.url("/api/v3"), token);
  }

  static std::string reply(int status, const Json& body, const std::string& headers = "") {
    const std::string text = body.dump();
    return fmt::format("HTTP/1.1 {} X\r\nConnection: close\r\n{}Content-Length: {}\r\n\r\n{}",
                       status, headers, text.size(), text);
  }

  void add_comment(const std::string& login, const std::string& body) {
    const char* type = login.ends_with("[bot]") ? "Bot" : "User";
    comments.push_back({{"id", comments.size() + first_id},
                        {"body", body},
                        {"html_url", "https://example.org/c"},
                        {"user", {{"login", login}, {"type", type}}}});
  }
  std::string body_of(std::size_t index) const { return comments.at(index).at("body"); }

  std::vector<Json> comments;
  std::string author = "github-actions[bot]";
  std::deque<std::string> first_replies;  // in place of the true ones
  bool may_write = true;
  bool loses_a_reply = false;  // to a comment that it has added

 private:
  static constexpr std::size_t first_id = 5'000'000'000;
  static constexpr std::size_t page_size = 100;

  std::string page(std::size_t number) const {
    Json listed = Json::array();
    const std::size_t end = std::min(number * page_size, comments.size());
    for (std::size_t i = (number - 1) * page_size; i < end; ++i) listed.push_back(comments[i]);
    if (end == comments.size()) return reply(200, listed);
    const std::string pages = server_.url("/api/v3/repositories/1/issues/7/comments?page=");
    return reply(
        200, listed,
        fmt::format("Link: <{0}1>; rel=\"first\", <{0}{1}>; rel=\"next\"\r\n", pages, number + 1));
  }

  std::string write(const std::string& request) {
    if (!may_write) return reply(403, {{"message", "Resource not accessible by integration"}});
    const std::string body = Json::parse(request.substr(request.find("\r\n\r\n"))).at("body");
    if (body.size() > 65'536) return reply(422, {{"message", "Validation Failed"}});
    const std::string patch = "PATCH /api/v3/repos/o/r/issues/comments/";
    if (request.starts_with(patch)) {
      Json& comment = comments.at(std::stoull(request.substr(patch.size())) - first_id);
      comment["body"] = body;
      return reply(200, comment);
    }
    add_comment(author, body);
    return std::exchange(loses_a_reply, false) ? reply(502, {}) : reply(201, comments.back());
  }

  std::string respond(const std::string& request) {
    if (!first_replies.empty()) {
      std::string first = first_replies.front();
      first_replies.pop_front();
      return first;
    }
    if (request.find(fmt::format("Authorization: Bearer {}\r\n", token)) == std::string::npos)
      return reply(401, {{"message", "Bad credentials"}});
    if (request.starts_with("GET /api/v3/user "))
      return author.ends_with("[bot]") ? reply(403, {}) : reply(200, {{"login", author}});
    if (request.starts_with("GET /api/v3/repos/o/r/issues/7/comments?per_page=100 "))
      return page(1);
    if (request.starts_with("GET /api/v3/repositories/"))
      return page(std::stoul(request.substr(request.find("page=") + 5)));
    if (request.starts_with("POST /api/v3/repos/o/r/issues/7/comments ") ||
        request.starts_with("PATCH ")) {
      return write(request);
    }
    return reply(404, {{"message", "Not Found"}});
  }

  HttpServer server_;
};

}  // namespace paceline::test
