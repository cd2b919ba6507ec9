// Configures and builds a CMake project with Ninja. `placeholders` say where.
#include <fmt/format.h>

#include <algorithm>

#include "process/child.hpp"
#include "projects/project_steps.hpp"
#include "projects/project_tree.hpp"
#include "toolchains/cmake_text.hpp"

namespace paceline {
namespace {

// In CMAKE_CXX_FLAGS, -O2 would lose to Release's -O3, and many projects overwrite that variable.
// So the flags are appended to each target once the project has said everything.
constexpr std::string_view append_flags_script = R"(include_guard(GLOBAL)
function(paceline_append_flags folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type MATCHES "^(UTILITY|INTERFACE_LIBRARY)$")
      continue()
    endif()
    foreach(lang C CXX CUDA)
      string(REPLACE ">" "$<ANGLE-R>" flags "${PACELINE_${lang}_FLAGS}")
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
                   "$<$<COMPILE_LANGUAGE:${lang}>:SHELL:${flags}>")
      if(NOT lang STREQUAL "CUDA")
        set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS
                     "$<$<LINK_LANGUAGE:${lang}>:SHELL:${flags}>")
      endif()
    endforeach()
    separate_arguments(link UNIX_COMMAND "${PACELINE_LINK}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${link})
  endforeach()
  get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    paceline_append_flags("${inner}")
  endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
               CALL paceline_append_flags "${CMAKE_SOURCE_DIR}")

function(paceline_check_compilers)
  foreach(lang C CXX)
    if(NOT PACELINE_${lang}_COMPILER OR NOT CMAKE_${lang}_COMPILER_LOADED OR CMAKE_CROSSCOMPILING)
      continue()
    endif()
    unset(used)
    find_program(used "${CMAKE_${lang}_COMPILER}" NO_CACHE)
    file(REAL_PATH "${used}" used)
    file(REAL_PATH "${PACELINE_${lang}_COMPILER}" chosen)
    if(NOT used STREQUAL chosen)
      message(FATAL_ERROR "the project sets CMAKE_${lang}_COMPILER to ${used}, so ${chosen} "
                          "would not be used; set it only if it is not defined")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL paceline_check_compilers)
)";

std::string ninja_targets(const fs::path& build) {
  return run_tool({.argv = {"ninja", "-C", build, "-t", "targets", "all"}}).output;
}

Settings flag_defines(const ProjectSettings& settings, const fs::path& build,
                      const Settings& defines) {
  Settings given{
      {"PACELINE_C_COMPILER", settings.cc},        {"PACELINE_CXX_COMPILER", settings.cxx},
      {"PACELINE_C_FLAGS", settings.cflags},       {"PACELINE_CXX_FLAGS", settings.cxxflags},
      {"PACELINE_CUDA_FLAGS", settings.cudaflags}, {"PACELINE_LINK", settings.link}};
  if (std::ranges::all_of(given, [](const auto& each) { return each.second.empty(); })) return {};
  const fs::path script = build / "paceline_flags.cmake";
  const auto users = defines.find("CMAKE_PROJECT_INCLUDE");
  const std::string first =
      users == defines.end() ? "" : fmt::format("include({})\n", cmake_text(users->second));
  write_file(script, first + std::string(append_flags_script));
  given["CMAKE_PROJECT_INCLUDE"] = script;
  return given;
}

}  // namespace

bool configure_cmake_project(const CMakeRecipe& recipe, const ProjectSettings& settings,
                             const Settings& placeholders, BuildSteps& steps) {
  const fs::path source = placeholders.at("source");
  const fs::path build = placeholders.at("build");
  Settings defines;
  for (const auto& [name, value] : recipe.defines) {
    defines[name] = fill_placeholders(value, placeholders);
  }
  if (recipe.install) defines.emplace("CMAKE_INSTALL_PREFIX", placeholders.at("install"));
  Settings chosen = settings.cmake_defines;
  if (!settings.cxx.empty()) chosen["CMAKE_CXX_COMPILER"] = settings.cxx;
  if (!settings.cc.empty()) chosen["CMAKE_C_COMPILER"] = settings.cc;

  // Of two definitions, CMake takes the later.
  Strings argv{"cmake", "-S",      source / recipe.folder, "-B",
               build,   "-GNinja", "--no-warn-unused-cli", "-DCMAKE_BUILD_TYPE=Release"};
  Settings all = chosen;
  all.insert(defines.begin(), defines.end());
  for (const Settings& group : {defines, chosen, flag_defines(settings, build, all)}) {
    for (const auto& [name, value] : group) argv.push_back(fmt::format("-D{}={}", name, value));
  }
  return steps.run(argv, source);
}

bool cmake_builds_into(const fs::path& root, const Settings& placeholders) {
  const fs::path build = placeholders.at("build");
  return std::ranges::any_of(split(ninja_targets(build), '\n'), [&](const std::string& line) {
    if (line.empty() || line.ends_with(": phony")) return false;
    const fs::path output = (build / line.substr(0, line.rfind(": "))).lexically_normal();
    return lies_within(output, root) && !lies_within(output, build.parent_path());
  });
}

// Each line is "OUTPUT: RULE", and CMake names a rule LANGUAGE_COMPILER__TARGET.
std::set<Language> cmake_languages(const fs::path& build) {
  const std::string targets = ninja_targets(build);
  std::set<Language> languages;
  for (const auto& [name, language] :
       {std::pair("C", Language::c), {"CXX", Language::cxx}, {"CUDA", Language::cuda}}) {
    if (targets.find(fmt::format(": {}_COMPILER__", name)) != std::string::npos)
      languages.insert(language);
  }
  return languages;
}

bool is_cmake_build_current(const CMakeRecipe& recipe, const fs::path& build) {
  const Command dry_run{.argv = {"ninja", "-n", "--"}, .directory = build};
  return trim(run_tool(dry_run.with(recipe.targets)).output) == "ninja: no work to do.";
}

bool build_cmake_project(const CMakeRecipe& recipe, const Settings& placeholders,
                         BuildSteps& steps) {
  const fs::path build = placeholders.at("build");
  const Command ninja{.argv = {"ninja", "-j", placeholders.at("jobs"), "--"}};
  // The program of a target that is gone would otherwise stay, and be timed.
  if (!steps.run({"ninja", "-t", "cleandead"}, build)) return false;
  // Some projects, such as IGC, have steps that only the install target runs.
  if (recipe.install && recipe.targets.empty())
    return steps.run(ninja.with({"install"}).argv, build);
  return steps.run(ninja.with(recipe.targets).argv, build) &&
         (!recipe.install || steps.run({"cmake", "--install", build}, build));
}

}  // namespace paceline
