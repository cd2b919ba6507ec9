#include "model/secret_syntax.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "model/text.hpp"

namespace paceline {
namespace {

using Vocabulary = std::initializer_list<std::string_view>;

constexpr std::size_t longest_variable_name = 100;
constexpr std::size_t longest_login = 4096;
constexpr std::size_t nowhere = std::string_view::npos;

// The name of a command's case ends in this, which is no part of a value or a URL before it.
constexpr std::string_view command_column = "@command";

// How surely a name promises a secret. A benchmark's `key` is often what it sorts by.
enum class Secrecy { none, doubtful, token, password };

bool is_capital(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

bool is_small_letter(char letter) {
  return letter >= 'a' && letter <= 'z';
}

bool is_numeral(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_among(std::string_view word, Vocabulary words) {
  return std::ranges::find(words, word) != words.end();
}

bool ends_in_any(std::string_view word, Vocabulary endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return word.ends_with(end); });
}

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
    if ((word.ends_with("token") && name != "token") || word == "authorization" ||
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
                                  : is_among(name, {"PASS", "PW", "Pwd", "pwd"});
  return is_abbreviated ? std::max(secrecy, Secrecy::doubtful) : secrecy;
}

bool is_harmless_value(Secrecy secrecy, std::string_view value) {
  constexpr std::size_t longest_count = 9;
  return secrecy == Secrecy::none || value.empty() || value.starts_with(secret_mask) ||
         (is_plain_number(value) &&
          value.size() <= (secrecy == Secrecy::password ? 1 : longest_count)) ||
         is_among(lower_case(value.substr(0, 6)),
                  {"true", "false", "yes", "no", "on", "off", "none"});
}

// The shell or the manifest puts the secret in later.
bool is_reference(std::string_view value) {
  if (value.starts_with('{')) return value.find('}') != nowhere && value.find('"') == nowhere;
  return value.size() > 1 && value[0] == '$' &&
         (is_capital(value[1]) || value[1] == '{' || value[1] == '(');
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

std::string_view name_before(std::string_view text, std::size_t end) {
  std::size_t start = end;
  while (start > 0 && end - start < longest_variable_name &&
         (is_word_letter(text[start - 1]) || text[start - 1] == '-')) {
    --start;
  }
  return text.substr(start, end - start);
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

// At the colon of `Authorization: Bearer VALUE`, `X-Api-Key: VALUE`, `"password": "VALUE"` or
// `-u USER:PASSWORD`.
std::size_t add_colon_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots) {
  const bool is_json = at > 0 && text[at - 1] == '"';
  const std::string_view name = name_before(text, is_json ? at - 1 : at);
  const std::string_view before = text.substr(0, at - name.size());
  std::string_view rest = text.substr(at + 1);
  const bool is_login =
      ends_in_any(before, {" -u ", " --user ", " --user=", " -u '", " -u \""}) && !name.empty();
  const bool is_header = lower_case(name) == "authorization" || name.find('-', 1) != nowhere;
  if (!is_login && !is_json && !is_header) return at + 1;
  const Secrecy secrecy = is_login ? Secrecy::token : secrecy_of(name);
  if (secrecy == Secrecy::none) return at + 1;
  for (const std::string_view lead : Vocabulary{" ", "Bearer ", "Basic ", "token ", "Token "}) {
    if (!is_login && rest.starts_with(lead)) rest.remove_prefix(lead.size());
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

// USER or USER:PASSWORD, given what follows ://. A password may hold @ and /, though it should not.
std::string_view login_at_start(std::string_view rest) {
  rest = rest.substr(0, longest_login);
  rest = rest.substr(0, rest.find("://"));
  rest = rest.substr(0, rest.find_first_of(" \t\r\n\"<>"));
  if (const std::size_t column = rest.rfind(command_column);
      column != nowhere && rest.find_first_not_of(":,'", column + command_column.size()) == nowhere)
    rest = rest.substr(0, column);
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  if (const std::size_t at = authority.rfind('@'); at != nowhere) return rest.substr(0, at);
  const std::size_t colon = authority.find(':');
  if (colon == nowhere || rest.starts_with('[') || rest.find('@') == nowhere) return {};
  const std::string_view port = authority.substr(colon + 1);
  return port.empty() || is_plain_number(port) ? "" : rest.substr(0, rest.find('@'));
}

// At the :// of a URL.
std::size_t add_login_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots) {
  const std::size_t start = at + 3;
  const std::string_view login = login_at_start(text.substr(start));
  if (login.empty()) return start;
  const std::string_view after = text.substr(start + login.size() + 1);
  const std::string_view host(after.begin(), std::ranges::find_if_not(after, [](char letter) {
                                return is_word_letter(letter) || letter == '.' || letter == '-';
                              }));
  const std::string_view user = login.substr(0, login.find(':'));
  const std::string_view password = login.substr(std::min(user.size() + 1, login.size()));

  // Over HTTP, a token may stand in the user's place.
  const bool is_http = ends_in_any(lower_case(name_before(text, at)), {"http", "https"});
  const bool is_name = user.size() < 8 || (user.size() < 16 && is_plain_word(user));
  const bool is_token = password.empty() || password == "x-oauth-basic";
  const std::string_view secret = is_token ? user : password;
  if ((is_token && (!is_http || is_name)) || secret.starts_with(secret_mask) ||
      is_reference(secret)) {
    return start + login.size();
  }
  slots.push_back({std::string(is_token ? "" : user) + "@" + std::string(host),
                   static_cast<std::size_t>(secret.data() - text.data()), secret.size()});
  return start + login.size();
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
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '=' || text[at] == ' ') {
      at = add_named_slot(text, at, slots);
    } else if (text[at] == ':' && text.substr(at).starts_with("://")) {
      at = add_login_slot(text, at, slots);
    } else if (text[at] == ':') {
      at = add_colon_slot(text, at, slots);
    } else {
      ++at;
    }
  }
  return slots;
}

bool is_secret_variable(std::string_view name, std::string_view value) {
  return !is_harmless_value(secrecy_of(name), value);
}

std::string without_login(const std::string& url) {
  const std::size_t at = url.find("://");
  std::vector<SecretSlot> slots;
  const std::size_t end = at == nowhere ? 0 : add_login_slot(url, at, slots);
  return slots.empty() ? url : url.substr(0, at + 3) + url.substr(end + 1);
}

}  // namespace paceline
