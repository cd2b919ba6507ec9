// The link to paceline-worker. A request is NUL-terminated fields (a verb, then KEY=VALUE each) and
// an empty one; a reply is a line of JSON. docs/architecture.md lists them.
#pragma once

#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/clock.hpp"

namespace paceline::detail {

using Strings = std::vector<std::string>;

struct Request {
  explicit Request(const Strings& words);

  std::string text(const std::string& key) const;  // empty if absent

  std::string verb;
  std::map<std::string, std::string> fields;
};

std::string json_text(const std::string& text);
std::string json_number(double number);
std::string json_array(const Strings& encoded);
std::string json_numbers(const std::vector<double>& numbers);
std::string json_strings(const Strings& texts);

class JsonObject {
 public:
  JsonObject& encoded(const std::string& key, const std::string& json);
  JsonObject& text(const std::string& key, const std::string& value);
  JsonObject& number(const std::string& key, double value);
  JsonObject& flag(const std::string& key, bool value);

  std::string json() const { return "{" + members_ + "}"; }

 private:
  std::string members_;
};

class Channel {
 public:
  // `requests` is null when the program is run by hand.
  Channel(std::FILE* requests, std::FILE* replies) : requests_(requests), replies_(replies) {}

  std::optional<Request> receive();
  void send(const std::string& event, JsonObject reply = {});
  bool is_by_hand() const { return requests_ == nullptr; }

  // Call it between a benchmark's calls: --timeout is for one call, and starts again with each
  // reply.
  void keep_alive();

 private:
  std::FILE* requests_;
  std::FILE* replies_;
  Stopwatch silence_;
};

}  // namespace paceline::detail
