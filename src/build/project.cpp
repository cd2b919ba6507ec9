#include "build/project.hpp"

#include <algorithm>
#include <cstdlib>

#include "build/checkout.hpp"
#include "build/compiler.hpp"
#include "build/file_state.hpp"
#include "build/project_cmake.hpp"
#include "build/project_folder.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

// In a suite's folder, once its CMake build has been seen to write among its sources.
constexpr const char* builds_in_source_mark = "builds-in-source";

struct ProjectJob {
  const ManifestSuite& suite;
  const ProjectSettings& settings;
  const Workdir& workdir;
  const OnBuildOutput& on_output;
  ProjectSource source;
  std::string cxx;
  std::string toolchain;  // changes when a compiler or the surroundings do
};

fs::path suite_builds_folder(const ManifestSuite& suite, const Workdir& workdir) {
  const std::string identity = digest(fs::weakly_canonical(suite.folder).string());
  return fs::canonical(workdir.area(Area::projects)) / (file_name_for(suite.name) + identity);
}

std::string build_variable(const ProjectSettings& settings, const std::string& name) {
  if (settings.environment.contains(name)) return settings.environment.at(name);
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

std::string default_project_compiler(const ProjectJob& job) {
  const Settings none;
  for (const Settings* defines :
       {&job.settings.cmake_defines, job.suite.cmake ? &job.suite.cmake->defines : &none}) {
    const auto found = defines->find("CMAKE_CXX_COMPILER");
    if (found != defines->end() && found->second != "{cxx}") return found->second;
  }
  const std::string from_environment = build_variable(job.settings, "CXX");
  return from_environment.empty() ? "c++" : from_environment;
}

void identify_toolchain(ProjectJob& job) {
  job.cxx = job.settings.cxx.empty() ? default_project_compiler(job) : job.settings.cxx;
  std::vector<fs::path> files;
  // A project may need no C++ compiler, unless the user has named one.
  if (!job.settings.cxx.empty() || find_program(job.cxx)) {
    const Compiler compiler = identify_compiler(job.cxx);
    job.cxx = compiler.path;
    files = compiler.own_files;
  }
  if (const auto nvcc = find_nvcc()) {
    files.insert(files.end(), nvcc->own_files.begin(), nvcc->own_files.end());
  }
  const std::string cc = build_variable(job.settings, "CC");
  if (const auto program = find_program(cc.empty() ? "cc" : cc)) files.push_back(*program);

  job.toolchain = stat_signature(files);
  for (const char* name : {"CXX", "CC", "CXXFLAGS", "CFLAGS", "CPPFLAGS", "CUDAFLAGS", "LDFLAGS",
                           "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE"}) {
    job.toolchain += fmt::format("\n{}={}", name, build_variable(job.settings, name));
  }
}

// Always of one length: a path that is built into a program moves its code and its stack.
std::string project_build_key(const ProjectJob& job, bool copies) {
  const ProjectSettings& settings = job.settings;
  const CMakeRecipe cmake = job.suite.cmake.value_or(CMakeRecipe());
  Strings parts{job.source.root,
                job.source.commit,
                settings.cxx.empty() ? "" : job.cxx,
                settings.cxxflags,
                settings.cudaflags,
                settings.link,
                job.suite.cmake ? "cmake " + cmake.folder : "",
                shell_line(cmake.targets),
                copies ? "copy" : ""};
  for (const Settings& group : {settings.cmake_defines, settings.environment, cmake.defines}) {
    parts.push_back(Command{.environment = group}.line());
  }
  for (const Strings& step : job.suite.build) parts.push_back(shell_line(step));
  return digest(shell_line(parts));
}

Settings step_environment(const ProjectJob& job) {
  Settings environment;
  const auto add_flags = [&](const char* name, const std::string& flags) {
    if (!flags.empty()) environment[name] = trim(build_variable(job.settings, name) + " " + flags);
  };
  add_flags("CXXFLAGS", job.settings.cxxflags);
  add_flags("CUDAFLAGS", job.settings.cudaflags);
  add_flags("LDFLAGS", job.settings.link);
  if (!job.settings.cxx.empty()) environment["CXX"] = job.cxx;
  return environment;
}

Strings doubts_about_settings(const ManifestSuite& suite, const ProjectSettings& settings) {
  if (suite.cmake) return {};
  std::string steps;
  for (const Strings& step : suite.build) steps += join(step, " ");
  Strings doubts;
  const auto check = [&](const std::string& value, const char* option, const char* variable) {
    if (value.empty() || steps.find(fmt::format("{{{}}}", option)) != std::string::npos ||
        steps.find(fmt::format("${}", variable)) != std::string::npos) {
      return;
    }
    doubts.push_back(
        suite.build.empty()
            ? fmt::format("{}: --{} has no effect: nothing is built", suite.name, option)
            : fmt::format("{}: --{} reaches the build only as ${}, which a makefile "
                          "may ignore; pass it on in a build step",
                          suite.name, option, variable));
  };
  check(settings.cxx, "cxx", "CXX");
  check(settings.cxxflags, "cxxflags", "CXXFLAGS");
  check(settings.cudaflags, "cudaflags", "CUDAFLAGS");
  check(settings.link, "link", "LDFLAGS");
  return doubts;
}

enum class BuildEnd { built, failed, needs_copy };

BuildEnd run_project_build(const ProjectJob& job, const ProjectFolder& folder, bool copies,
                           const Settings& placeholders, BuildSteps& steps) {
  if (const auto& cmake = job.suite.cmake) {
    if (!configure_cmake_project(*cmake, job.settings, placeholders, steps))
      return BuildEnd::failed;
    if (!copies && cmake_builds_into(folder.top(), placeholders)) return BuildEnd::needs_copy;
    if (!build_cmake_project(*cmake, placeholders, steps)) return BuildEnd::failed;
  }
  for (const Strings& step : job.suite.build) {
    if (!steps.run(fill_command(step, placeholders), folder.source(), step_environment(job))) {
      return BuildEnd::failed;
    }
  }
  return BuildEnd::built;
}

BuiltProject build_project_in(const fs::path& parent, const ProjectJob& job) {
  const bool copies =
      !job.suite.build.empty() || (job.suite.cmake && fs::exists(parent / builds_in_source_mark));
  const std::string key = project_build_key(job, copies);
  ProjectFolder folder(parent / key, job.source, copies, job.workdir, [&] {
    if (job.on_output) job.on_output("waiting for another paceline that builds " + job.suite.name);
  });
  BuiltProject built{
      .placeholders = {{"source", folder.source()},
                       {"build", folder.build()},
                       {"cxx", job.cxx},
                       {"cxxflags", job.settings.cxxflags},
                       {"jobs", std::to_string(project_build_jobs())}},
      .log = job.workdir.area(Area::logs) / (parent.filename().string() + "-" + key + ".log"),
      .revision = job.source.revision,
      .warnings = doubts_about_settings(job.suite, job.settings)};
  if (const auto revision = folder.finished_revision(); revision && job.settings.no_rebuild) {
    built.revision = *revision;
    return built;
  }

  // Git, run in a copy, must not find the user's repository above the workdir.
  Settings environment = job.settings.environment;
  environment.emplace("GIT_CEILING_DIRECTORIES", parent);
  BuildSteps steps(built.log, environment, job.on_output);
  const bool builds = copies || job.suite.cmake;
  const bool afresh = builds && folder.begin(job.toolchain);
  if (!fs::is_directory(folder.source())) {
    const std::string error =
        fmt::format("revision {} has no folder {}", built.revision, job.source.prefix.string());
    steps.say(error);
    return {.error = error, .log = built.log, .revision = built.revision};
  }
  fs::create_directories(folder.build());

  BuildEnd end = run_project_build(job, folder, copies, built.placeholders, steps);
  if (end == BuildEnd::failed && !afresh && !job.suite.build.empty()) {
    steps.say("starting afresh, in case a step cannot run twice");
    folder.begin(job.toolchain);
    end = run_project_build(job, folder, copies, built.placeholders, steps);
  }
  if (end == BuildEnd::needs_copy) {
    write_file(parent / builds_in_source_mark, "");
    return build_project_in(parent, job);
  }
  if (end == BuildEnd::failed) {
    built.placeholders.clear();
    built.error = steps.error();
  } else if (builds) {
    folder.finish();
  }
  return built;
}

}  // namespace

BuiltProject build_project(const ManifestSuite& suite, const ProjectSettings& settings,
                           const Workdir& workdir, const OnBuildOutput& on_output) {
  if (!suite.cmake && !settings.cmake_defines.empty()) {
    throw UserError("cmake.{}: the suite {} is not built with CMake; leave the setting out",
                    settings.cmake_defines.begin()->first, suite.name);
  }
  ProjectJob job{suite, settings, workdir, on_output, locate_project(suite, settings.rev, workdir)};
  identify_toolchain(job);
  return build_project_in(suite_builds_folder(suite, workdir), job);
}

std::uintmax_t remove_project_builds(const ManifestSuite& suite, const Workdir& workdir) {
  return remove_project_folders(suite_builds_folder(suite, workdir));
}

}  // namespace paceline
