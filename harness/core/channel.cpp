#include "core/channel.hpp"

#include <array>
#include <cmath>

#include "paceline/benchmark.hpp"

namespace paceline::detail {

Request::Request(const Strings& words) : verb(words.empty() ? "" : words[0]) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::size_t equals = words[i].find('=');
    fields[words[i].substr(0, equals)] = words[i].substr(equals + 1);
  }
}

std::string Request::text(const std::string& key) const {
  const auto found = fields.find(key);
  return found == fields.end() ? "" : found->second;
}

std::string json_text(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '"' || letter == '\\') {
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x", letter);
      quoted += escape.data();
    } else {
      quoted += letter;
    }
  }
  return quoted + '"';
}

std::string json_number(double number) {
  return std::isfinite(number) ? Value::shortest_text(number) : "null";
}

std::string json_array(const Strings& encoded) {
  std::string items;
  for (const std::string& item : encoded) items += (items.empty() ? "" : ",") + item;
  return "[" + items + "]";
}

std::string json_numbers(const std::vector<double>& numbers) {
  Strings encoded;
  for (const double number : numbers) encoded.push_back(json_number(number));
  return json_array(encoded);
}

std::string json_strings(const Strings& texts) {
  Strings encoded;
  for (const std::string& text : texts) encoded.push_back(json_text(text));
  return json_array(encoded);
}

JsonObject& JsonObject::encoded(const std::string& key, const std::string& json) {
  members_ += (members_.empty() ? "" : ",") + json_text(key) + ":" + json;
  return *this;
}

JsonObject& JsonObject::text(const std::string& key, const std::string& value) {
  return encoded(key, json_text(value));
}

JsonObject& JsonObject::number(const std::string& key, double value) {
  return encoded(key, json_number(value));
}

JsonObject& JsonObject::flag(const std::string& key, bool value) {
  return encoded(key, value ? "true" : "false");
}

std::optional<Request> Channel::receive() {
  if (requests_ == nullptr) return std::nullopt;
  Strings words{""};
  for (int byte = std::fgetc(requests_); byte != EOF; byte = std::fgetc(requests_)) {
    if (byte != 0) {
      words.back() += static_cast<char>(byte);
    } else if (!words.back().empty()) {
      words.emplace_back();
    } else {
      words.pop_back();
      silence_ = {};
      return Request(words);
    }
  }
  return std::nullopt;
}

void Channel::send(const std::string& event, JsonObject reply) {
  std::fflush(stdout);  // so that the benchmark's own output reaches the log of its case
  std::fprintf(replies_, "%s\n", reply.text("event", event).json().c_str());
  std::fflush(replies_);
  silence_ = {};
}

void Channel::keep_alive() {
  if (!is_by_hand() && silence_.seconds() > 0.05) send("working");
}

}  // namespace paceline::detail
