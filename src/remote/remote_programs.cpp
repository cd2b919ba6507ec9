#include "remote/remote_programs.hpp"

#include <algorithm>

#include "dependencies/shell_calls.hpp"
#include "drivers/driver.hpp"

namespace paceline {
namespace {

// Prints a line for each name on its input.
constexpr const char* identifying_script = R"sh(
while IFS= read -r name; do
  file=$(command -v -- "$name")
  if [ -f "$file" ] && [ -x "$file" ]; then
    { echo "$file"; ldd "$file" </dev/null | sed -n 's/.*=> \(.*\) (0x.*/\1/p'; } 2>/dev/null |
      while IFS= read -r each; do stat -L -c '%s %Y' "$each"; done | tr '\n' ' '
  fi
  echo
done)sh";

void add_remote_names(const Strings& words, std::set<std::string>& names) {
  for (const std::string& word : words) {
    const bool is_on_path = &word == &words.front() && word.find('/') == std::string::npos;
    if ((is_on_path || word.starts_with('/')) && word.find('\n') == std::string::npos)
      names.insert(word);
  }
}

}  // namespace

Settings identify_remote_programs(const std::vector<Program>& programs,
                                  const RemoteMachine& remote) {
  std::set<std::string> names;
  for (const Program& program : programs) {
    if (!driver_of(program).runs_any_command) continue;
    for (const Command& call : calls_of(program.command)) add_remote_names(call.argv, names);
  }
  if (names.empty()) return {};
  const Strings asked(names.begin(), names.end());
  const Strings lines = remote.shell->require(
      {.script = identifying_script, .input = join(asked, "\n") + "\n", .is_after_setup = true},
      "look at the commands' programs");
  Settings identities;
  for (std::size_t i = 0; i < std::min(asked.size(), lines.size()); ++i) {
    if (!lines[i].empty()) identities[asked[i]] = digest(lines[i]);
  }
  return identities;
}

}  // namespace paceline
