// The secrets that this process knows of, and text with masks in their place. Any thread may call.
#pragma once

#include "model/text.hpp"

namespace paceline {

// A mask tells nothing of the value, so a new token keeps a case's name. The number keeps the
// values of one label apart.
struct Secret {
  std::string label;  // the variable's name, or USER@HOST of a URL
  std::size_t number = 1;
  std::string value;

  std::string name() const;  // API_TOKEN, or API_TOKEN#2

  bool operator==(const Secret&) const = default;
};

using Secrets = std::vector<Secret>;

// These remember the secrets in their argument, which are then masked even where no name such as
// API_TOKEN= stands before them, as in a program's output.
void learn_secrets(std::string_view text);
void learn_variable(const std::string& name, const std::string& value);
void learn_arguments(const Strings& words);
void learn_environment();

// Learns secrets from another process, and keeps the numbers that it gave them.
void adopt_secrets(const Secrets& secrets);

// Encodes secrets for a pipe or a variable that leads to another paceline process.
std::string secrets_to_text(const Secrets& secrets);
Secrets secrets_from_text(std::string_view text);

// API_TOKEN=*** and https://bot:***@host, with ***2 for a label's second value. Elsewhere a learned
// secret becomes [API_TOKEN], unless it is so short that it may stand there by chance.
std::string masked(std::string_view text);

// The same, for the value of a variable, an option or a parameter.
std::string masked_value(const std::string& name, const std::string& value);

// A name such as postgres/select stays as it is, even if a password is that very word.
std::string masked_name(std::string_view name);

struct FoundSecret {
  std::size_t start = 0;
  std::size_t size = 0;
  Secret secret;  // its value is as it is written there
  bool is_announced = false;
};

// What `masked_value` would replace, in order. `name` may be empty.
std::vector<FoundSecret> find_secrets(const std::string& name, const std::string& value);

// The learned secrets that occur in the text.
Secrets secrets_in(std::string_view text);

}  // namespace paceline
