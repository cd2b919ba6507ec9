// Passes compilers and flags to a project's `build` steps. A makefile may set CXX or CFLAGS itself,
// so wrapper scripts on the PATH add whatever no step passes on.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "dependencies/shell_calls.hpp"
#include "projects/project_steps.hpp"

namespace paceline {
namespace {

// The wrapper takes itself off the PATH, so that calls by the compiler or by ccache do not reach
// it. It adds the link flags when a program is linked, unless $LDFLAGS has brought them.
constexpr const char* wrapper_script = R"sh(#!/bin/sh
: >{mark}
own={folder}:
case $PATH in *"$own"*) PATH=${{PATH%%"$own"*}}${{PATH#*"$own"}} ;; esac
set -- "$@" {flags}
case " $* " in *" -c "* | *" -S "* | *" -E "* | *{linked}*) ;; *" -o "*) set -- "$@" {link} ;; esac
exec {compiler} "$@"
)sh";

struct LanguageSettings {
  Language language;
  const char* compiler_name;  // of the setting and its placeholder
  const char* compiler_variable;
  const char* flags_name;
  const char* flags_variable;
  const char* usual_compilers;
};

constexpr std::array step_languages{
    LanguageSettings{Language::c, "cc", "CC", "cflags", "CFLAGS", "cc gcc clang icx"},
    LanguageSettings{Language::cxx, "cxx", "CXX", "cxxflags", "CXXFLAGS", "c++ g++ clang++ icpx"},
    LanguageSettings{Language::cuda, "nvcc", "CUDACXX", "cudaflags", "CUDAFLAGS", "nvcc"}};

bool is_passed_on(const ManifestProject& project, const char* name, const char* variable) {
  if (build_mentions(project, name)) return true;
  std::string text;
  for (const Strings& step : project.build) text += join(step, " ") + " ";
  text = replace_all(text, "${{", "$");
  const std::string wanted = fmt::format("${}", variable);
  for (auto at = text.find(wanted); at != std::string::npos; at = text.find(wanted, at + 1)) {
    const unsigned char next = text[at + wanted.size()];
    if (std::isalnum(next) == 0 && next != '_') return true;
  }
  return false;
}

bool has_work_for_steps(const ManifestProject& project, const Settings& given) {
  const auto is_set = [](const auto& each) { return !each.second.empty(); };
  return std::ranges::any_of(given, is_set) && !(project.build.empty() && project.patch.empty());
}

struct CompilerWrapper {
  fs::path mark;
  fs::path folder;  // that is put on the PATH
  std::string flags;
  std::string link;

  void write(const fs::path& file, const std::string& compiler) const {
    const Strings link_words = shell_words(link);
    fs::create_directories(file.parent_path());
    const std::string script = fmt::format(
        wrapper_script, fmt::arg("mark", shell_line({mark})),
        fmt::arg("folder", shell_line({folder})), fmt::arg("flags", shell_line(shell_words(flags))),
        fmt::arg("linked", shell_line({" " + join(link_words, " ") + " "})),
        fmt::arg("link", shell_line(link_words)), fmt::arg("compiler", shell_line({compiler})));
    // A makefile may have the compiler among what its objects depend on.
    if (!fs::exists(file) || read_file(file) != script) write_file(file, script);
    fs::permissions(file, fs::perms::owner_exec | fs::perms::group_exec, fs::perm_options::add);
  }

  // Writes a wrapper for each of `names` that is installed. It starts `chosen`, or else the
  // compiler of its own name.
  void write_usual(std::string_view names, const std::string& chosen) const {
    for (const std::string& name : split(names, ' ')) {
      if (find_program(name)) write(folder / name, chosen.empty() ? name : chosen);
    }
  }

  // Returns the wrapper's name for a command line. That ends in the compiler's own name, which
  // makefiles look at, and has no blanks, at which make would split it.
  std::string write_chosen(const std::string& setting, const std::string& compiler) const {
    const std::string name = fs::path(compiler).filename();
    const bool is_one_word = shell_line({folder}) == folder;
    const fs::path file = folder / (setting + (is_one_word ? "-chosen/" : "-chosen-") + name);
    write(file, compiler);
    return is_one_word ? file : file.filename();
  }
};

}  // namespace

StepSettings settings_for_steps(const ManifestProject& project, const ProjectSettings& settings,
                                const ProjectFolder& folder, const Settings& placeholders,
                                const Settings& environment) {
  StepSettings steps{placeholders};
  Settings given{{"cc", settings.cc},
                 {"cflags", settings.cflags},
                 {"cxx", settings.cxx},
                 {"cxxflags", settings.cxxflags},
                 {"cudaflags", settings.cudaflags},
                 {"link", settings.link}};
  if (!has_work_for_steps(project, given)) return steps;

  const Command build{.environment = environment};
  // Returns the flags that are left for a wrapper script to add.
  const auto pass_flags = [&](const char* name, const char* variable) {
    if (!given[name].empty())
      steps.environment[variable] = trim(variable_of(build, variable) + " " + given[name]);
    return is_passed_on(project, name, variable) ? "" : given[name];
  };
  const std::string link = pass_flags("link", "LDFLAGS");
  const fs::path on_path = folder.path() / "compilers";
  for (const LanguageSettings& each : step_languages) {
    const CompilerWrapper wrapper{folder.mark_of(each.language), on_path,
                                  pass_flags(each.flags_name, each.flags_variable),
                                  each.language == Language::cuda ? "" : link};
    const std::string& chosen = given[each.compiler_name];
    const bool is_named = is_passed_on(project, each.compiler_name, each.compiler_variable);
    const auto usual = placeholders.find(each.compiler_name);
    if (usual != placeholders.end() && find_program(usual->second, settings.folder)) {
      const bool adds_nothing = is_named && wrapper.flags.empty() && link.empty();
      std::string& compiler = steps.placeholders[each.compiler_name];
      if (!adds_nothing) compiler = wrapper.write_chosen(each.compiler_name, compiler);
      if (!chosen.empty() || !variable_of(build, each.compiler_variable).empty())
        steps.environment[each.compiler_variable] = compiler;
    }
    if (!settings.is_cross) wrapper.write_usual(each.usual_compilers, is_named ? "" : chosen);
  }
  steps.environment["PATH"] = on_path.string() + ":" + variable_of(build, "PATH");
  return steps;
}

std::set<std::string> reached_settings(const ManifestProject& project, const ProjectSettings& given,
                                       const ProjectFolder& folder) {
  std::set<std::string> reached;
  for (const LanguageSettings& each : step_languages) {
    const bool is_compiled = fs::exists(folder.mark_of(each.language));
    if (is_compiled || is_passed_on(project, each.compiler_name, each.compiler_variable))
      reached.insert(each.compiler_name);
    if (is_compiled || is_passed_on(project, each.flags_name, each.flags_variable))
      reached.insert(each.flags_name);
    if (is_compiled || is_passed_on(project, "link", "LDFLAGS")) reached.insert("link");
  }
  if (given.cc.empty() && reached.contains("cc")) reached.insert("cxx");
  if (given.cflags.empty() && reached.contains("cflags")) reached.insert("cxxflags");
  return reached;
}

bool compiles_c(const ManifestProject& project, const ProjectFolder& folder) {
  return fs::exists(folder.mark_of(Language::c)) || is_passed_on(project, "cc", "CC");
}

}  // namespace paceline
