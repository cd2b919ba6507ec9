#include "model/secret_syntax.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "model/login_syntax.hpp"
#include "model/secret_scan.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

using namespace secret_scan;

// How surely a name promises a secret. A benchmark's `key` is often what it sorts by.
enum class Secrecy { none, doubtful, token, password };

// API_KEY_2, api-key and apiKey all give api and key.
Strings words_of_name(std::string_view name) {
  Strings words;
  char before = '_';
  for (const char letter : name) {
    if (is_capital(letter) || is_small_letter(letter)) {
      if (!is_small_letter(before) ? !is_capital(before) : is_capital(letter)) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    before = letter;
  }
  return words;
}

Secrecy secrecy_of(std::string_view name) {
  const Strings words = words_of_name(name);
  // These tell something about a secret: KEY_SIZE, TOKEN_FILE.
  if (words.empty() ||
      is_among(words.back(),
               {"size",         "len",   "length", "bits", "bytes",  "width", "count",
                "limit",        "range", "type",   "kind", "format", "mode",  "order",
                "distribution", "name",  "file",   "path", "dir",    "url",   "stdin"})) {
    return Secrecy::none;
  }
  const bool is_compound = words.size() > 1;
  Secrecy secrecy = Secrecy::none;
  std::string so_far;
  for (const std::string& word : words) {
    so_far += word;
    if (ends_in_any(word, {"password", "passwd", "passphrase", "secret", "secrets", "credential",
                           "credentials"})) {
      return Secrecy::password;
    }
    if ((word.ends_with("token") && name != "token") ||
        is_among(word, {"authorization", "bearer"}) ||
        ends_in_any(so_far, {"apikey", "accesskey", "secretkey", "privatekey", "authkey", "sshkey",
                             "licensekey"})) {
      secrecy = Secrecy::token;
    } else if (is_among(word, {"token", "tokens"}) ||
               (word.ends_with("key") &&
                !ends_in_any(word, {"monkey", "donkey", "turkey", "hockey", "hotkey"}))) {
      secrecy = std::max(secrecy, Secrecy::doubtful);
    }
  }
  const bool is_abbreviated = is_compound
                                  ? is_among(words.back(), {"pass", "pw", "pwd", "pat", "auth"})
                                  : is_among(name, {"PASS", "PW", "pwd"});
  if (name == "Pwd") return Secrecy::password;  // as in a connection string
  return is_abbreviated ? std::max(secrecy, Secrecy::doubtful) : secrecy;
}

bool is_harmless_value(Secrecy secrecy, std::string_view value) {
  constexpr std::size_t longest_count = 9;
  const bool has_multiple =
      secrecy != Secrecy::password && value.size() > 1 && ends_in_any(value, {"k", "K", "M"});
  return secrecy == Secrecy::none || value.empty() || value.starts_with(secret_mask) ||
         (is_plain_number(value.substr(0, value.size() - (has_multiple ? 1 : 0))) &&
          value.size() <= (secrecy == Secrecy::password ? 1 : longest_count)) ||
         is_among(lower_case(value.substr(0, 6)),
                  {"true", "false", "yes", "no", "on", "off", "none"});
}

bool looks_generated(std::string_view value, std::size_t shortest) {
  return value.size() >= shortest && std::ranges::any_of(value, is_numeral) &&
         !is_plain_number(value);
}

// KEY=string and key=murmur3_x64_128 may tell two cases apart.
bool is_ordinary_key(std::string_view name, std::string_view value) {
  const auto is_generated = [](const std::string& part) { return looks_generated(part, 12); };
  if (std::ranges::any_of(name, is_small_letter))
    return std::ranges::none_of(split(value, '_'), is_generated);
  return value.size() < (is_plain_word(value) ? 8 : 6);
}

// Up to the closing quote, or else to the first of `ends`.
std::string_view value_at_start(std::string_view rest, std::string_view ends) {
  for (const std::string_view quote : Vocabulary{R"('\'')", R"(\")", "'", "\""}) {
    if (!rest.starts_with(quote)) continue;
    const std::string_view inner = rest.substr(quote.size(), longest_login);
    const std::size_t end = inner.find(quote);
    // A blank after it shows that the quote closes a word: 'TOKEN=' 'next'.
    if (end != nowhere && !inner.starts_with(' ')) return inner.substr(0, end);
  }
  std::size_t end = rest.find_first_of(ends);
  while (end != nowhere && end > 0 && rest[end - 1] == '\\' && rest[end] != '"' &&
         rest[end] != '\'')
    end = rest.find_first_of(ends, end + 1);
  std::string_view value = rest.substr(0, end);
  value = value.substr(0, value.find_last_not_of(",.:\\") + 1);
  if (value.ends_with(command_column)) value.remove_suffix(command_column.size());
  return value;
}

// The default in ${NAME:-DEFAULT}, or else the value as it is.
std::string_view without_expansion(std::string_view value) {
  const std::size_t mark = value.find(":-");
  if (!value.starts_with("${") || !value.ends_with('}') || mark == nowhere) return value;
  return value.substr(mark + 2, value.size() - mark - 3);
}

// At the colon of `Authorization: Bearer VALUE`, `X-Api-Key: VALUE` or `"password": "VALUE"`.
std::size_t add_colon_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots) {
  const bool is_json = at > 0 && text[at - 1] == '"';
  const std::string_view name = name_before(text, is_json ? at - 1 : at);
  std::string_view rest = text.substr(at + 1);
  const bool is_header = lower_case(name) == "authorization" || name.find('-', 1) != nowhere;
  if (!is_json && !is_header) return at + 1;
  const Secrecy secrecy = secrecy_of(name);
  if (secrecy == Secrecy::none) return at + 1;
  for (const std::string_view lead : Vocabulary{" ", "Bearer ", "Basic ", "token ", "Token "}) {
    if (rest.starts_with(lead)) rest.remove_prefix(lead.size());
  }
  const std::string_view value = value_at_start(rest, " \t\r\n'\"`;&|<>)}");
  if (is_harmless_value(secrecy, value) || is_reference(rest) ||
      (secrecy == Secrecy::doubtful && is_ordinary_key(name, value))) {
    return at + 1;
  }
  const std::size_t start = value.data() - text.data();
  slots.push_back({std::string(name), start, value.size()});
  return start + value.size();
}

// At the = of NAME=VALUE, or the blank of --NAME VALUE. Gives the place to go on from.
std::size_t add_named_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots) {
  const std::string_view whole = name_before(text, at);
  std::string_view rest = text.substr(at + 1);
  const bool is_spaced = text[at] == ' ';
  if (is_spaced && !whole.starts_with('-')) return at + 1;
  if (is_spaced) rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  if (is_spaced && rest.starts_with('-')) return at + 1;
  std::string_view name = whole.substr(whole.starts_with("-D") ? 2 : 0);
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  const Secrecy secrecy = secrecy_of(name);
  if (secrecy == Secrecy::none || rest.starts_with('=')) return at + 1;

  const char before = at > whole.size() ? text[at - whole.size() - 1] : ' ';
  const bool is_in_case_name = before == '/';
  const bool is_in_query = before == '?' || before == '&';
  const std::string_view value = without_expansion(
      value_at_start(rest, is_in_case_name ? " \t\r\n'\"`/@" : " \t\r\n'\"`;&|<>)"));
  const bool is_harmless =
      is_harmless_value(secrecy, value) || is_reference(value) ||
      (secrecy == Secrecy::doubtful && is_ordinary_key(is_in_query ? "" : name, value));
  const std::size_t start = value.data() - text.data();
  slots.push_back({std::string(name), start, is_harmless ? 0 : value.size()});
  // A long value is not read again for each = in it.
  return is_harmless && value.size() < longest_variable_name ? start : start + value.size();
}

// At the blank before an option that takes a login or a password.
std::size_t add_option_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots) {
  const std::optional<LoginOption> option = login_option(text, at);
  if (!option) return at + 1;
  constexpr std::string_view ends = " \t\r\n'\"`;&|<>)";
  const std::string_view rest = text.substr(option->start, longest_login);
  std::string_view value = value_at_start(rest, ends);
  std::string_view label = option->label;
  if (label.empty()) {
    label = value.substr(0, value.find(':'));
    const std::string_view after = rest.substr(label.data() + label.size() - rest.data());
    if (!after.starts_with(':') || after.starts_with("://")) return at + 1;
    const bool is_quoted_whole = value.data() > rest.data();
    value =
        is_quoted_whole ? value.substr(label.size() + 1) : value_at_start(after.substr(1), ends);
  }
  // A token may stand in the user's place.
  if (value.empty() && option->label.empty() && looks_generated(label, 12))
    value = std::exchange(label, {});
  const bool are_ids = !label.empty() && is_plain_number(label);
  const Secrecy secrecy = are_ids ? Secrecy::token : Secrecy::password;
  if (is_harmless_value(secrecy, value) || is_reference(value)) return at + 1;
  const std::size_t start = value.data() - text.data();
  slots.push_back({std::string(label.empty() ? "password" : label), start, value.size()});
  return start + value.size();
}

// Looks for a secret that the character at `at` announces. Gives the place to go on from.
std::size_t add_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots) {
  if (text[at] == '=') return add_named_slot(text, at, slots);
  if (text[at] != ' ' && text[at] != ':') return at + 1;
  if (ends_in_any(text.substr(0, at), {"oracle:thin", "oracle:oci", "oracle:oci8", "sqlplus",
                                       "sqlplus -s", "sqlplus -S"})) {
    return add_oracle_slot(text, at, slots);
  }
  if (text[at] == ' ') {
    const std::size_t next = add_option_slot(text, at, slots);
    return next > at + 1 ? next : add_named_slot(text, at, slots);
  }
  if (text.substr(at).starts_with("://")) return add_login_slot(text, at, slots);
  const std::size_t next = add_colon_slot(text, at, slots);
  return next > at + 1 ? next : add_bare_login_slot(text, at, slots);
}

// The number at the start, or else 1.
std::size_t mask_number(std::string_view text) {
  std::size_t number = 1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace

bool is_word_letter(char letter) {
  return is_capital(letter) || is_small_letter(letter) || is_numeral(letter) || letter == '_';
}

bool is_plain_word(std::string_view text) {
  return std::ranges::all_of(text, is_capital) ||
         std::ranges::all_of(text.substr(is_capital(text[0]) ? 1 : 0), is_small_letter);
}

bool is_plain_number(std::string_view text) {
  return text.find_first_not_of("0123456789.-") == nowhere;
}

std::vector<SecretSlot> secret_slots(std::string_view text) {
  std::vector<SecretSlot> slots;
  for (std::size_t at = 0; at < text.size();) at = add_slot(text, at, slots);
  return slots;
}

bool is_secret_variable(std::string_view name, std::string_view value) {
  return !is_harmless_value(secrecy_of(name), value);
}

std::size_t highest_mask(std::string_view text) {
  std::size_t highest = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with(secret_mask))
      highest = std::max(highest, mask_number(text.substr(at + secret_mask.size())));
    if (text[at] != '[') continue;
    const std::string_view rest = text.substr(at + 1, longest_variable_name);
    const std::size_t end = rest.find_first_of("#] ");
    if (end == nowhere || rest[end] == ' ') continue;
    const std::string_view label = rest.substr(0, end);
    // [key] is more likely an index.
    const bool has_capital = std::ranges::any_of(label, is_capital);
    const Secrecy least = has_capital ? Secrecy::doubtful : Secrecy::token;
    if (label.find('@') != nowhere || secrecy_of(label) >= least)
      highest = std::max(highest, rest[end] == '#' ? mask_number(rest.substr(end + 1)) : 1);
  }
  return highest;
}

std::string without_login(const std::string& url) {
  const std::size_t at = url.find("://");
  std::vector<SecretSlot> slots;
  const std::size_t end = at == nowhere ? 0 : add_login_slot(url, at, slots);
  return slots.empty() ? url : url.substr(0, at + 3) + url.substr(end + 1);
}

}  // namespace paceline
