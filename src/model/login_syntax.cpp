#include "model/login_syntax.hpp"

#include "backends/backend.hpp"
#include "model/secret_scan.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

using namespace secret_scan;

constexpr std::size_t longest_bare_login = 512;

std::string_view host_at_start(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, [](char letter) {
            return is_word_letter(letter) || letter == '.' || letter == '-';
          })};
}

bool is_backend(std::string_view word) {
#define KIND(name)
#define DRIVER(name, ...) " " #__VA_ARGS__ ","
  constexpr std::string_view other_columns =
#include "kinds/table.def"
      ;
#undef DRIVER
#undef KIND
  return find_backend(word) != nullptr || has_text(other_columns, " " + std::string(word) + ",");
}

// What else follows an @: the version in pkg@1.2, repo@v2 and image@sha256:..., or a case's back
// end.
bool may_be_host(std::string_view word) {
  if (word.empty() || is_among(word, {"sha256", "sha512", "latest", "main", "master", "HEAD"}) ||
      is_backend(word)) {
    return false;
  }
  const bool is_address = is_plain_number(word) && std::ranges::count(word, '.') == 3;
  return is_address || !is_numeral(word[word.size() > 1 && word[0] == 'v' ? 1 : 0]);
}

// A password with a slash makes bot:12/PASSWORD@host look like a port and a path. It is taken for
// a password unless the @ starts a path's part or lies in a query, or no host follows it.
std::size_t last_at_sign_before_host(std::string_view rest) {
  const std::size_t query = rest.find('?');
  if (rest.find('=', query) != nowhere) rest = rest.substr(0, query);
  for (std::size_t at = rest.rfind('@'); at != nowhere && at > 0; at = rest.rfind('@', at - 1)) {
    const std::string_view after = rest.substr(at + 1);
    if (rest[at - 1] != '/' && (after.starts_with('[') || may_be_host(host_at_start(after))))
      return at;
  }
  return nowhere;
}

// USER or USER:PASSWORD, given what follows ://. A password may hold @ and /, though it should not.
std::string_view login_at_start(std::string_view rest, std::string_view scheme) {
  rest = rest.substr(0, longest_login);
  rest = rest.substr(0, rest.find("://"));
  rest = rest.substr(0, rest.find_first_of(" \t\r\n\"<>"));
  if (const std::size_t column = rest.rfind(command_column);
      column != nowhere && rest.find_first_not_of(":,'", column + command_column.size()) == nowhere)
    rest = rest.substr(0, column);
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  const std::size_t at = authority.rfind('@');
  const std::size_t colon = authority.find(':');
  const std::string_view by_the_standard = rest.substr(0, at == nowhere ? 0 : at);
  if (colon >= at || rest.starts_with('[') || rest.find('@') == nowhere) return by_the_standard;

  const std::size_t last = last_at_sign_before_host(rest);
  const std::string_view port = authority.substr(colon + 1);
  if (at == nowhere && !is_plain_number(port))
    return rest.substr(0, last == nowhere ? rest.find('@') : last);

  // The path of a file may have an @, whereas the name of a database has none.
  const std::string_view host = host_at_start(authority.substr(at + 1));
  const bool names_files =
      ends_in_any(scheme, {"http", "https", "ssh", "git", "ftp", "ftps", "docker", "oci"});
  const bool is_surely_host = names_files && (host.find('.') != nowhere || host == "localhost");
  return is_surely_host || last == nowhere || last < authority.size() ? by_the_standard
                                                                      : rest.substr(0, last);
}

void add_password_slot(std::string_view text, std::string_view user, std::string_view secret,
                       std::string_view host, std::vector<SecretSlot>& slots) {
  if (secret.empty() || secret.starts_with(secret_mask) || is_reference(secret)) return;
  slots.push_back({std::string(user) + "@" + std::string(host),
                   static_cast<std::size_t>(secret.data() - text.data()), secret.size()});
}

std::string_view word_after(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at + 1, longest_bare_login);
  return rest.substr(0, rest.find_first_of(" \t\r\n"));
}

// Whether what follows an @ can only be a server: HOST:PORT, or DOMAIN/PATH.
bool is_server_address(std::string_view text) {
  const std::string_view host = host_at_start(text);
  const std::string_view rest = text.substr(host.size());
  if (!may_be_host(host)) return false;
  if (rest.starts_with('/')) return host.find('.') != nowhere;
  const std::string_view port = rest.starts_with(':') ? host_at_start(rest.substr(1)) : "";
  return !port.empty() && is_plain_number(port);
}

// USER:PASSWORD@DOMAIN, as for a proxy. A column such as omp:tuned@DOMAIN and a C++ name are none.
bool is_login_at_domain(std::string_view user, std::string_view password, std::string_view host) {
  return !is_backend(user) && password.find_first_of(":@") == nowhere && may_be_host(host) &&
         (host.find('.') < host.size() - 1 || host == "localhost");
}

}  // namespace

std::size_t add_login_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots) {
  const std::size_t start = at + 3;
  const std::string scheme = lower_case(name_before(text, at));
  const std::string_view login = login_at_start(text.substr(start), scheme);
  if (login.empty()) return start;
  const std::string_view host = host_at_start(text.substr(start + login.size() + 1));
  const std::string_view user = login.substr(0, login.find(':'));
  const std::string_view password = login.substr(std::min(user.size() + 1, login.size()));

  // Over HTTP, a token may stand in the user's place.
  const bool is_name = user.size() < 8 || (user.size() < 16 && is_plain_word(user));
  if (!password.empty() && password != "x-oauth-basic") {
    add_password_slot(text, user, password, host, slots);
  } else if (ends_in_any(scheme, {"http", "https"}) && !is_name) {
    add_password_slot(text, "", user, host, slots);
  }
  return start + login.size();
}

std::size_t add_oracle_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots) {
  std::string_view word = word_after(text, at);
  if (word.ends_with(command_column)) word.remove_suffix(command_column.size());
  const std::string_view user = host_at_start(word);
  const std::size_t end = word.rfind('@');
  if (user.empty() || end == nowhere || word[user.size()] != '/') return at + 1;
  add_password_slot(text, user, word.substr(user.size() + 1, end - user.size() - 1),
                    host_at_start(word.substr(end + 1)), slots);
  return at + 1 + end;
}

std::size_t add_bare_login_slot(std::string_view text, std::size_t at,
                                std::vector<SecretSlot>& slots) {
  const std::string_view user = name_before(text, at);
  if (user.empty() || is_among(user, {"mailto", "sip", "ssh", "scp"})) return at + 1;
  const std::string_view word = word_after(text, at);
  // These have a colon of their own further on.
  if (word.find("://") != nowhere || user == "jdbc" || text.substr(0, at).ends_with("jdbc:oracle"))
    return at + 1;
  const bool is_in_path = text.substr(0, at - user.size()).ends_with('/');
  for (std::size_t end = word.rfind('@'); end != nowhere && end > 0;
       end = word.rfind('@', end - 1)) {
    const std::string_view after = word.substr(end + 1);
    const std::string_view network = host_at_start(after);
    const bool is_dsn = is_among(network, {"tcp", "tcp4", "tcp6", "unix", ""}) &&
                        after.substr(network.size()).starts_with('(');
    const bool is_server = after.starts_with('/') || is_server_address(after) ||
                           is_login_at_domain(user, word.substr(0, end), network);
    if (!is_dsn && (is_in_path || !is_server)) continue;
    add_password_slot(text, user, word.substr(0, end),
                      is_dsn ? host_at_start(after.substr(network.size() + 1)) : network, slots);
    return at + 1 + end;
  }
  return at + 1;
}

}  // namespace paceline
