// Tells a secret by its surroundings: the login in a URL, or the value of a variable or an option
// that is named like a token, a key, a secret or a password.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace paceline {

inline constexpr std::string_view secret_mask = "***";

// A place in a text where a secret may stand.
struct SecretSlot {
  std::string label;  // the variable's name, or USER@HOST
  std::size_t start = 0;
  std::size_t size = 0;  // 0: what stands there looks harmless, such as 1, $TOKEN or a mask
};

// The slots in the order of the text, found in linear time.
std::vector<SecretSlot> secret_slots(std::string_view text);

// Whether an environment variable holds a secret. Its value has no quotes or $ to interpret.
bool is_secret_variable(std::string_view name, std::string_view value);

// The URL without USER:PASSWORD@ or TOKEN@. A mere user's name stays.
std::string without_login(const std::string& url);

// 1 for *** or [API_TOKEN], 2 for ***2 or [API_TOKEN#2], and so on; 0 if the text has no mask.
std::size_t highest_mask(std::string_view text);

bool is_word_letter(char letter);

// Letters of one case, but for the first.
bool is_plain_word(std::string_view text);
bool is_plain_number(std::string_view text);

}  // namespace paceline
