// Plays paceline-worker's end of a channel: requests that are written beforehand, and the replies.
#pragma once

#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "core/channel.hpp"

namespace paceline::detail {

class ScriptedWorker {
 public:
  explicit ScriptedWorker(const std::vector<Strings>& requests = {}) {
    for (const Strings& words : requests) {
      for (const std::string& word : words) send_bytes(word + '\0');
      send_bytes({'\0'});
    }
  }

  // Before the channel has received anything.
  void send_bytes(const std::string& bytes) {
    std::fseek(requests_.get(), 0, SEEK_END);
    std::fwrite(bytes.data(), 1, bytes.size(), requests_.get());
    std::fseek(requests_.get(), 0, SEEK_SET);
  }

  Channel& channel() { return channel_; }

  // All replies so far that are this event.
  std::vector<nlohmann::json> replies(const std::string& event) {
    std::vector<nlohmann::json> found;
    std::fseek(replies_.get(), 0, SEEK_SET);
    std::string line;
    for (int byte = std::fgetc(replies_.get()); byte != EOF; byte = std::fgetc(replies_.get())) {
      line += static_cast<char>(byte);
      if (byte != '\n') continue;
      const auto reply = nlohmann::json::parse(line);
      if (reply.at("event") == event) found.push_back(reply);
      line.clear();
    }
    return found;
  }

  nlohmann::json reply(const std::string& event) { return replies(event).at(0); }

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File requests_{std::tmpfile(), std::fclose};
  File replies_{std::tmpfile(), std::fclose};
  Channel channel_{requests_.get(), replies_.get()};
};

}  // namespace paceline::detail
