#include "build/project_cmake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "build/cmake_text.hpp"
#include "build/project_tree.hpp"
#include "process/child.hpp"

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
    foreach(lang CXX CUDA)
      string(REPLACE ">" "$<ANGLE-R>" flags "${PACELINE_${lang}_FLAGS}")
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
                   "$<$<COMPILE_LANGUAGE:${lang}>:SHELL:${flags}>")
      if(lang STREQUAL "CXX")
        set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS
                     "$<$<LINK_LANGUAGE:CXX>:SHELL:${flags}>")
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
)";

Settings flag_defines(const ProjectSettings& settings, const fs::path& build,
                      const Settings& defines) {
  if (settings.cxxflags.empty() && settings.cudaflags.empty() && settings.link.empty()) return {};
  const fs::path script = build / "paceline_flags.cmake";
  const auto users = defines.find("CMAKE_PROJECT_INCLUDE");
  const std::string first =
      users == defines.end() ? "" : fmt::format("include({})\n", cmake_text(users->second));
  write_file(script, first + std::string(append_flags_script));
  return {{"CMAKE_PROJECT_INCLUDE", script},
          {"PACELINE_CXX_FLAGS", settings.cxxflags},
          {"PACELINE_CUDA_FLAGS", settings.cudaflags},
          {"PACELINE_LINK", settings.link}};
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
  if (!settings.cxx.empty()) chosen["CMAKE_CXX_COMPILER"] = placeholders.at("cxx");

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
  const Finished targets = run_tool({.argv = {"ninja", "-C", build, "-t", "targets", "all"}});
  return std::ranges::any_of(split(targets.output, '\n'), [&](const std::string& line) {
    if (line.empty() || line.ends_with(": phony")) return false;
    const fs::path output = (build / line.substr(0, line.rfind(": "))).lexically_normal();
    return lies_within(output, root) && !lies_within(output, build.parent_path());
  });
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
