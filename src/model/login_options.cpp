#include "model/login_options.hpp"

#include "model/secret_scan.hpp"

namespace paceline {
namespace {

using namespace secret_scan;

constexpr std::size_t farthest_program_name = 512;

// The nearest of these words before the place, in the same call; empty if there is none.
std::string_view program_before(std::string_view text, std::size_t at, Vocabulary programs) {
  const std::size_t reach = std::min(at, farthest_program_name);
  std::string_view call = text.substr(at - reach, reach);
  call.remove_prefix(call.find_last_of(";|\n") + 1);
  if (const std::size_t joint = call.rfind("&&"); joint != nowhere) call.remove_prefix(joint);
  for (std::size_t end = call.size(); end != nowhere && end > 0; end = call.rfind(' ', end - 1)) {
    if (const std::string_view word = name_before(call, end); is_among(word, programs)) return word;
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
  const bool is_spaced = option.size() > 2 && option[2] == ' ';
  const std::size_t value = start + (is_spaced ? 3 : 2);
  if (option.starts_with("-a ") &&
      !program_before(text, at, {"redis-cli", "redis-benchmark", "valkey-cli", "valkey-benchmark"})
           .empty())
    return LoginOption{value, "REDIS_PASSWORD"};
  if (!option.starts_with("-p")) return {};
  if (name_before(text, at) == "sshpass") return LoginOption{value, "SSH_PASSWORD"};
  if (is_spaced && !program_before(text, at, {"login", "mongo", "mongosh"}).empty())
    return LoginOption{value, "password"};
  // After a blank, MySQL's -p is followed by the database.
  if (!is_spaced && !program_before(text, at,
                                    {"mysql", "mysqladmin", "mysqldump", "mysqlimport", "mysqlslap",
                                     "mariadb", "mariadb-admin", "mariadb-dump", "mariadb-slap"})
                         .empty())
    return LoginOption{value, "MYSQL_PWD"};
  return {};
}

}  // namespace paceline
