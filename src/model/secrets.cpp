#include "model/secrets.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "model/secret_syntax.hpp"

namespace paceline {
namespace {

// Shorter values are masked only where they are announced.
constexpr std::size_t shortest_sought = 6;
constexpr std::size_t shortest_sought_word = 8;
constexpr std::size_t shortest_sought_line = 16;

// Of a value in a shell line, in a shell line within one, and in JSON.
std::set<std::string> spellings_of(const std::string& value) {
  const auto quoted = [](const std::string& text) { return replace_all(text, "'", R"('\'')"); };
  const std::string escaped = replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
  return {value, quoted(value), quoted(quoted(value)), replace_all(escaped, "\n", "\\n")};
}

bool may_be_chance(std::string_view value) {
  return value.size() < 2 * shortest_sought_word &&
         (is_plain_word(value) || is_plain_number(value));
}

// Not a part of a longer word or number.
bool stands_alone(std::string_view text, std::size_t start, std::size_t size) {
  const auto goes_on = [&](std::size_t next, std::size_t further) {
    if (next >= text.size()) return false;
    return is_word_letter(text[next]) ||
           (text[next] == '.' && further < text.size() && is_plain_number(text.substr(further, 1)));
  };
  return !goes_on(start - 1, start - 2) && !goes_on(start + size, start + size + 1);
}

// Finds any of many spellings at a place in a text, with one look-up for each of their lengths.
class Spellings {
 public:
  void add(const std::string& spelling, const Secret& secret) {
    const auto [known, is_new] = secrets_.emplace(spelling, secret);
    if (known->second.label == secret.label) known->second = secret;
    sizes_.insert(spelling.size());
    openings_.set(open_options_of(spelling));
  }

  // The longest that `fits`.
  template <typename Fits>
  std::optional<FoundSecret> at(std::string_view text, std::size_t start, const Fits& fits) const {
    if (start >= text.size() || !openings_[open_options_of(text.substr(start))])
      return std::nullopt;
    for (const std::size_t size : sizes_) {
      const auto known = secrets_.find(text.substr(start, size));
      if (known != secrets_.end() && known->first.size() == size && fits(known->first))
        return FoundSecret{start, size, known->second};
    }
    return std::nullopt;
  }

 private:
  static std::size_t open_options_of(std::string_view text) {
    return static_cast<unsigned char>(text[0]);
  }

  std::map<std::string, Secret, std::less<>> secrets_;
  std::set<std::size_t, std::greater<>> sizes_;
  std::bitset<256> openings_;
};

class KnownSecrets {
 public:
  void learn(const std::string& label, const std::string& value) {
    const std::lock_guard lock(mutex_);
    Label& known = labels_[label];
    const auto is_whole = [&](const std::string& spelling) { return spelling == value; };
    if (!known.spellings.at(value, 0, is_whole)) add({label, known.count + 1, value});
  }

  void adopt(const Secret& secret) {
    const std::lock_guard lock(mutex_);
    add(secret);
  }

  // The values are the learned ones, and are empty for secrets that are only announced.
  std::vector<FoundSecret> find(std::string_view text, bool seeks_words) {
    const std::vector<SecretSlot> slots = secret_slots(text);
    const std::lock_guard lock(mutex_);
    std::vector<FoundSecret> found;
    auto slot = slots.begin();
    for (std::size_t at = 0; at < text.size();) {
      // A slot that starts within a secret may reach past it.
      std::optional<FoundSecret> next;
      for (; slot != slots.end() && slot->start <= at && !next; ++slot) {
        if (slot->start == at) next = announced(text, *slot);
        if (slot->start < at && slot->start + slot->size > at)
          next = FoundSecret{at, slot->start + slot->size - at, {slot->label}, true};
      }
      if (!next) next = unannounced(text, at, seeks_words);
      at += next ? next->size : 1;
      if (next) found.push_back(std::move(*next));
    }
    return found;
  }

 private:
  struct Label {
    Spellings spellings;
    std::size_t count = 0;
  };

  void add(const Secret& secret) {
    Label& known = labels_[secret.label];
    known.count = std::max(known.count, secret.number);
    for (const std::string& spelling : spellings_of(secret.value)) {
      known.spellings.add(spelling, secret);
      if (spelling.size() >= (may_be_chance(spelling) ? shortest_sought_word : shortest_sought))
        sought_.add(spelling, secret);
    }
    // Output is often taken line by line, and a private key has many.
    for (const std::string& line : split(secret.value, '\n')) {
      if (trim(line).size() >= shortest_sought_line) sought_.add(std::string(trim(line)), secret);
    }
  }

  // A learned value may have blanks and quotes, at which the slot ends too early.
  std::optional<FoundSecret> announced(std::string_view text, const SecretSlot& slot) const {
    std::optional<FoundSecret> found;
    if (const auto known = labels_.find(slot.label); known != labels_.end()) {
      found = known->second.spellings.at(text, slot.start, [&](const std::string& spelling) {
        return spelling.size() >= slot.size && stands_alone(text, slot.start, spelling.size());
      });
    }
    if (!found && slot.size > 0) {
      const auto longer = unannounced(text, slot.start, true);
      found = FoundSecret{slot.start, std::max(slot.size, longer ? longer->size : 0), {slot.label}};
    }
    if (found) found->is_announced = true;
    return found;
  }

  std::optional<FoundSecret> unannounced(std::string_view text, std::size_t at,
                                         bool seeks_words) const {
    return sought_.at(text, at, [&](const std::string& spelling) {
      if (may_be_chance(spelling)) return seeks_words && stands_alone(text, at, spelling.size());
      return spelling.size() >= shortest_sought_word || stands_alone(text, at, spelling.size());
    });
  }

  std::mutex mutex_;
  std::map<std::string, Label> labels_;
  Spellings sought_;
};

// Never destroyed, since a thread may still write a message while the process ends.
KnownSecrets& known_secrets() {
  static auto* const known = new KnownSecrets;
  return *known;
}

std::string with_masks(std::string_view text, const std::vector<FoundSecret>& found) {
  std::string shown;
  std::size_t copied = 0;
  for (const auto& [start, size, secret, is_announced] : found) {
    shown += text.substr(copied, start - copied);
    if (is_announced) {
      shown += secret_mask;
      if (secret.number > 1) shown += std::to_string(secret.number);
    } else {
      shown += "[" + secret.name() + "]";
    }
    copied = start + size;
  }
  return shown.append(text.substr(copied));
}

// Of NAME=VALUE, or of a side's env.NAME=VALUE.
void learn_assignment(std::string_view text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  learn_variable(std::string(text.substr(0, equals)),
                 std::string(text.substr(std::min(equals + 1, text.size()))));
}

}  // namespace

std::string Secret::name() const {
  return number > 1 ? fmt::format("{}#{}", label, number) : label;
}

void learn_secrets(std::string_view text) {
  if (secret_slots(text).empty()) return;
  for (const FoundSecret& found : known_secrets().find(text, true)) {
    if (found.secret.value.empty())
      known_secrets().learn(found.secret.label, std::string(text.substr(found.start, found.size)));
  }
}

void learn_variable(const std::string& name, const std::string& value) {
  const std::string own = name.substr(name.rfind('.') + 1);
  if (name.starts_with("p.")) {  // a side's parameter
    learn_secrets(own + "=" + value);
  } else if (is_secret_variable(own, value)) {
    known_secrets().learn(own, value);
  }
  learn_secrets(value);
}

void learn_arguments(const Strings& words) {
  const std::set<std::string_view> assigning{"--env", "--base", "--new"};
  std::string_view before;
  bool follows_env = false;
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    follows_env = (follows_env || before == "env") && equals != std::string_view::npos;
    if (follows_env || assigning.contains(before)) {
      learn_assignment(word);
    } else if (equals != std::string_view::npos && assigning.contains(word.substr(0, equals))) {
      learn_assignment(word.substr(equals + 1));
    } else if (before.starts_with("--")) {
      learn_secrets(fmt::format("{} {}", before, word));
    }
    learn_secrets(word);
    before = word;
  }
}

void learn_environment() {
  for (char** entry = environ; *entry != nullptr; ++entry) learn_assignment(*entry);
}

void adopt_secrets(const Secrets& secrets) {
  for (const Secret& secret : secrets) {
    if (!secret.value.empty()) known_secrets().adopt(secret);
  }
}

std::string secrets_to_text(const Secrets& secrets) {
  Strings words;
  for (const auto& [label, number, value] : secrets)
    words.insert(words.end(), {label, std::to_string(number), value});
  return shell_line(words);
}

Secrets secrets_from_text(std::string_view text) {
  const Strings words = shell_words(text);
  Secrets secrets;
  for (std::size_t i = 0; i + 2 < words.size(); i += 3)
    secrets.push_back({words[i], std::stoul(words[i + 1]), words[i + 2]});
  return secrets;
}

std::string masked(std::string_view text) {
  return with_masks(text, known_secrets().find(text, true));
}

std::string masked_value(const std::string& name, const std::string& value) {
  return with_masks(value, find_secrets(name, value));
}

std::string masked_name(std::string_view name) {
  const bool is_command = name.find(' ') != std::string_view::npos;
  return with_masks(name, known_secrets().find(name, is_command));
}

std::vector<FoundSecret> find_secrets(const std::string& name, const std::string& value) {
  const std::string lead = name + (name.starts_with("--") ? " " : "=");
  std::vector<FoundSecret> found = known_secrets().find(lead + value, true);
  std::erase_if(found, [&](const FoundSecret& each) { return each.start < lead.size(); });
  for (FoundSecret& each : found) {
    each.start -= lead.size();
    each.secret.value = value.substr(each.start, each.size);
  }
  return found;
}

Secrets secrets_in(std::string_view text) {
  std::map<std::string, Secret> by_name;
  for (const FoundSecret& found : known_secrets().find(text, true)) {
    if (!found.secret.value.empty()) by_name.emplace(found.secret.name(), found.secret);
  }
  Secrets secrets;
  for (const auto& [name, secret] : by_name) secrets.push_back(secret);
  return secrets;
}

}  // namespace paceline
