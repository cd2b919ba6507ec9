#include "request/sealing.hpp"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

namespace paceline {
namespace {

// A gap is a position between two of these. No argument of a command can hold one.
constexpr char gap_edge = '\0';

using TextChange = std::function<void(const std::string& name, std::string& text)>;

// A text's name is its key, or the option before it in a list.
void change_texts(Json& json, const std::string& name, const TextChange& change) {
  if (json.is_string()) {
    change(name, json.get_ref<std::string&>());
  } else if (json.is_object()) {
    for (const auto& member : json.items()) change_texts(member.value(), member.key(), change);
  } else if (json.is_array()) {
    std::string option;
    for (Json& element : json) {
      const std::string word = element.is_string() ? element.get<std::string>() : "";
      change_texts(element, option, change);
      option = word.starts_with("--") ? word : "";
    }
  }
}

template <typename Fill>
std::string with_gaps_filled(const std::string& text, const Fill& fill) {
  Strings parts = split(text, gap_edge);
  for (std::size_t i = 1; i < parts.size(); i += 2) {
    std::size_t position = 0;
    std::from_chars(parts[i].data(), parts[i].data() + parts[i].size(), position);
    parts[i] = fill(position);
  }
  return join(parts, "");
}

}  // namespace

Secrets take_secrets(Json& json) {
  Secrets secrets;
  change_texts(json, "", [&](const std::string& name, std::string& text) {
    learn_secrets(text);
    std::string sealed;
    std::size_t copied = 0;
    for (const FoundSecret& found : find_secrets(name, text)) {
      const std::size_t position = std::ranges::find(secrets, found.secret) - secrets.begin();
      if (position == secrets.size()) secrets.push_back(found.secret);
      sealed += text.substr(copied, found.start - copied);
      sealed += gap_edge + std::to_string(position) + gap_edge;
      copied = found.start + found.size;
    }
    text = sealed + text.substr(copied);
  });
  return secrets;
}

void put_secrets(Json& json, const Secrets& secrets) {
  adopt_secrets(secrets);
  change_texts(json, "", [&](const std::string& /*name*/, std::string& text) {
    text = with_gaps_filled(text, [&](std::size_t position) { return secrets.at(position).value; });
  });
}

Gaps gaps_in(const std::string& text) {
  Gaps gaps;
  gaps.outline = with_gaps_filled(text, [&](std::size_t position) {
    gaps.positions.push_back(position);
    return std::string(1, gap_edge);
  });
  return gaps;
}

}  // namespace paceline
