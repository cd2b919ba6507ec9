#include "remote/remote_machine.hpp"

#include <algorithm>

#include "backends/backend.hpp"
#include "dependencies/shell_calls.hpp"
#include "drivers/driver.hpp"
#include "model/error.hpp"
#include "model/run.hpp"

namespace paceline {
namespace {

constexpr const char* processor_script = R"sh(
echo "system=$(uname -s)"
echo "architecture=$(uname -m)"
echo "boot=$(cat /proc/sys/kernel/random/boot_id)"
echo "cpu=$(grep -E '^(model name|CPU part)' /proc/cpuinfo | head -n 1)"
echo "features=$(grep -E '^(flags|Features)' /proc/cpuinfo | head -n 1)"
)sh";

constexpr const char* equipment_script = R"sh(
echo "android=$(getprop ro.build.version.sdk 2>/dev/null)"
echo "gpu=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null </dev/null | sed -n 's/^\([0-9]*\)\.\([0-9]\)$/sm_\1\2/p' | sort -u | paste -sd , -)"
cxx=${compiler:-${CXX:-c++}}
if command -v "$cxx" >/dev/null && command -v ninja >/dev/null; then
  echo "cmake=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p')"
  find_missing_compilers
fi
echo "libraries=$({
  PATH=$PATH:/sbin ldconfig -p | cut -f 2 | cut -d ' ' -f 1
  (IFS=:; for each in ${LD_LIBRARY_PATH:-}; do ls "$each"; done)
} 2>/dev/null | tr '\n' /)"
mkdir -p -- "$folder" && cd -- "$folder" && echo "root=$(pwd -P)"
)sh";

// Defines the shell function that `equipment_script` calls.
std::string compilers_script() {
  std::string tests;
  for (const Backend& backend : all_backends()) {
    if (backend.nvidia_compiler_test.empty()) continue;
    tests += fmt::format("{} || echo 'cannot compile {}=yes'\n", backend.nvidia_compiler_test,
                         backend.name);
  }
  return "find_missing_compilers() {\n" + tests + "}";
}

int leading_integer(const std::string& text) {
  return static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
}

// MAJOR.MINOR, or zeros.
std::pair<int, int> version_in(const std::string& text) {
  const Strings parts = split(text, '.');
  if (parts.size() < 2) return {};
  return {leading_integer(parts[0]), leading_integer(parts[1])};
}

RemoteMachine survey_by_script(std::unique_ptr<Shell> shell, const std::string& script) {
  Settings facts;
  for (const std::string& line : shell->require({.script = script, .is_after_setup = true},
                                                "make a folder (--remote-dir names another)")) {
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos) facts[line.substr(0, equals)] = line.substr(equals + 1);
  }
  if (facts["system"] != "Linux") {
    throw UserError("{} runs {}; paceline measures on Linux and Android", shell->label(),
                    facts["system"]);
  }
  const std::string gpus = facts["gpu"];
  Strings uncompiled;
  for (const std::string& backend : backend_names()) {
    if (!gpus.empty() && facts.contains("cannot compile " + backend)) uncompiled.push_back(backend);
  }
  const Strings libraries = split(facts["libraries"], '/');
  return {.shell = std::move(shell),
          .root = facts["root"],
          .architecture = facts["architecture"],
          .boot = facts["boot"],
          .cpu = facts["cpu"],
          .cpu_features = split(facts["features"], ' '),
          .cuda_architecture = gpus,
          .android_level = leading_integer(facts["android"]),
          .has_toolchain = version_in(facts["cmake"]) >= std::pair(3, 25),
          .uncompiled_backends = uncompiled,
          .libraries = {libraries.begin(), libraries.end()}};
}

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

RemoteMachine survey_machine(std::unique_ptr<Shell> shell, std::string folder,
                             const std::string& compiler) {
  const std::string start = folder.starts_with('/') ? "" : "\"$HOME\"/";
  if (folder.starts_with("~/")) folder.erase(0, 2);
  const std::string settings =
      fmt::format("folder={}{} compiler={}", start, shell_line({folder}), shell_line({compiler}));
  RemoteMachine remote = survey_by_script(
      std::move(shell), settings + processor_script + compilers_script() + equipment_script);
  // By the folder alone, since machines may share it.
  remote.slot = lock_first_free_number(digest(remote.root.string()));
  return remote;
}

std::string this_boot() {
  return std::string(trim(read_file("/proc/sys/kernel/random/boot_id")));
}

RemoteMachine survey_here(const fs::path& folder) {
  return survey_machine(open_local_shell(), folder, "");
}

RemoteMachine survey_own_processor() {
  return survey_by_script(open_local_shell(), processor_script);
}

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
