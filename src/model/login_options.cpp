// The options of common programs that take a password, though their names do not say so.
#include "model/login_syntax.hpp"
#include "model/secret_scan.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

using namespace secret_scan;

constexpr std::size_t farthest_program_name = 1024;

// The end of the text, back to the start of its last call. A mark in quotes ends no call.
std::string_view last_call(std::string_view text) {
  bool is_quoted = false;
  for (std::size_t start = text.size(); start > 0; --start) {
    const std::string_view before = text.substr(0, start);
    if (ends_in_any(before, {"'", "\""})) is_quoted = !is_quoted;
    if (!is_quoted && ends_in_any(before, {";", "|", "&&", "\n"}) && !before.ends_with("\\\n"))
      return text.substr(start);
  }
  return text;
}

// The nearest of these programs before the place, in the same call; empty if there is none. Further
// on in a call, a path such as /var/lib/mysql is no program.
std::string_view program_before(std::string_view text, std::size_t at, Vocabulary programs) {
  const std::size_t reach = std::min(at, farthest_program_name);
  const std::string_view call = trim(last_call(text.substr(at - reach, reach)));
  for (std::size_t end = call.size(); end != nowhere && end > 0; end = call.rfind(' ', end - 1)) {
    const std::string_view word = name_before(call, end);
    if (!is_among(word, programs)) continue;
    const std::string_view before = call.substr(0, end - word.size());
    const bool is_operand =
        (before.ends_with('/') || before.ends_with("--name ")) && has_text(before, " ");
    if (!is_operand || ends_in_any(before, {"bin/", "./", "client/"})) return word;
  }
  return {};
}

// -u, also at the end of curl's -sSu, and the long forms. Zero for any other option.
std::size_t length_of_user_option(std::string_view option) {
  for (const std::string_view name :
       Vocabulary{"--user ", "--user=", "--proxy-user ", "--proxy-user=", "-U "}) {
    if (option.starts_with(name)) return name.size();
  }
  const std::size_t letter = option.find_first_not_of("fiIkLsSv", 1);
  if (letter == nowhere || option[letter] != 'u') return 0;
  return letter + (option.substr(letter).starts_with("u ") ? 2 : 1);
}

std::optional<LoginOption> password_option(std::string_view text, std::size_t at) {
  const std::string_view option = text.substr(at + 1, longest_variable_name);
  const auto follows = [&](Vocabulary programs) {
    return !program_before(text, at, programs).empty();
  };
  for (const std::string_view name : Vocabulary{"-a ", "--pass "}) {
    if (option.starts_with(name) &&
        follows({"redis-cli", "redis-benchmark", "valkey-cli", "valkey-benchmark"}))
      return LoginOption{at + 1 + name.size(), "REDIS_PASSWORD"};
  }
  if (!option.starts_with("-p")) return {};
  const bool is_joined = !option.starts_with("-p ") && !option.starts_with("-p=");
  const std::size_t value = at + (is_joined ? 3 : 4);
  if (name_before(text, at) == "sshpass") return LoginOption{value, "SSH_PASSWORD"};
  if (!is_joined && follows({"login", "mongo", "mongosh"})) return LoginOption{value, "password"};
  // After a blank, MySQL's -p is followed by the database.
  if (is_joined && follows({"mysql", "mysqladmin", "mysqldump", "mysqlimport", "mysqlslap",
                            "mariadb", "mariadb-admin", "mariadb-dump", "mariadb-slap"})) {
    return LoginOption{value, "MYSQL_PWD"};
  }
  return {};
}

}  // namespace

std::optional<LoginOption> login_option(std::string_view text, std::size_t at) {
  const std::size_t start = at + 1;
  const std::string_view option = text.substr(start, longest_variable_name);
  if (!option.starts_with('-')) return {};
  if (const std::size_t length = length_of_user_option(option); length > 0) {
    // A container's -u is USER:GROUP, and a joined value is only curl's, as -use:x is another's.
    const std::string_view program = program_before(text, at, {"curl", "docker", "podman"});
    const bool is_joined = !ends_in_any(option.substr(0, length), {" ", "="});
    if (program == "curl" || (program.empty() && !is_joined)) return LoginOption{start + length};
    return {};
  }
  return password_option(text, at);
}

}  // namespace paceline
