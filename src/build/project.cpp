// Builds one suite or component in its folder.
#include <algorithm>
#include <cstdlib>

#include "build/checkout.hpp"
#include "build/compiler.hpp"
#include "build/file_state.hpp"
#include "build/project_cmake.hpp"
#include "build/project_downloads.hpp"
#include "build/project_folder.hpp"
#include "build/project_single.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

// In a suite's folder, once its CMake build has been seen to write among its sources.
constexpr const char* builds_in_source_mark = "builds-in-source";

struct ProjectJob {
  const ManifestProject& project;
  const ProjectSettings& settings;
  const Foundation& foundation;
  const Workdir& workdir;
  const OnBuildOutput& on_output;
  ProjectSource source;
  std::vector<ProjectSource> checkouts;
  Settings inputs;  // the placeholders that do not depend on the build's folder
  std::string cxx;
  std::string toolchain;  // changes when a compiler or the surroundings do
};

Settings build_environment(const ProjectJob& job) {
  return layer_environment(job.foundation.environment, job.settings.environment);
}

std::string build_variable(const ProjectJob& job, const std::string& name) {
  const Settings environment = build_environment(job);
  if (environment.contains(name)) return environment.at(name);
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

std::string default_project_compiler(const ProjectJob& job) {
  const Settings none;
  for (const Settings* defines :
       {&job.settings.cmake_defines, job.project.cmake ? &job.project.cmake->defines : &none}) {
    const auto found = defines->find("CMAKE_CXX_COMPILER");
    if (found == defines->end()) continue;
    if (defines == &job.settings.cmake_defines) return found->second;
    try {
      return fill_placeholders(found->second, job.inputs);
    } catch (const UserError&) {
      break;  // {cxx}, or a compiler among the project's own files
    }
  }
  const std::string from_environment = build_variable(job, "CXX");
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
  if (!job.settings.sycl_cxx.empty()) {
    const Compiler sycl = identify_compiler(job.settings.sycl_cxx);
    files.insert(files.end(), sycl.own_files.begin(), sycl.own_files.end());
  }
  const std::string cc = build_variable(job, "CC");
  if (const auto program = find_program(cc.empty() ? "cc" : cc)) files.push_back(*program);

  job.toolchain = stat_signature(files) + job.foundation.stamps;
  for (const char* name : {"CXX", "CC", "CXXFLAGS", "CFLAGS", "CPPFLAGS", "CUDAFLAGS", "LDFLAGS",
                           "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE"}) {
    job.toolchain += fmt::format("\n{}={}", name, build_variable(job, name));
  }
}

// Always of one length: a path that is built into a program moves its code and its stack.
std::string project_build_key(const ProjectJob& job, bool copies) {
  const ProjectSettings& settings = job.settings;
  const CMakeRecipe cmake = job.project.cmake.value_or(CMakeRecipe());
  Strings parts{job.source.root,
                job.source.commit,
                settings.cxx.empty() ? "" : job.cxx,
                settings.cxxflags,
                settings.cudaflags,
                settings.link,
                job.project.cmake ? "cmake " + cmake.folder : "",
                shell_line(cmake.targets),
                copies ? "copy" : ""};
  for (const Settings& group : {settings.cmake_defines, settings.environment, cmake.defines}) {
    parts.push_back(Command{.environment = group}.line());
  }
  for (const Strings& step : job.project.patch) parts.push_back("patch " + shell_line(step));
  for (const Strings& step : job.project.build) parts.push_back(shell_line(step));
  for (const ProjectSource& each : job.checkouts) parts.push_back(each.commit + each.into.string());
  // Sides that differ only in what they run under, such as the adapter, share a build.
  for (const auto& [name, value] : job.inputs) {
    const bool is_always_used = name == "sycl" || job.foundation.placeholders.contains(name);
    if (is_always_used || build_mentions(job.project, name)) parts.push_back(value);
  }
  if (cmake.install) parts.emplace_back("install");
  return digest(shell_line(parts));
}

Settings step_environment(const ProjectJob& job) {
  Settings environment;
  const auto add_flags = [&](const char* name, const std::string& flags) {
    if (!flags.empty()) environment[name] = trim(build_variable(job, name) + " " + flags);
  };
  add_flags("CXXFLAGS", job.settings.cxxflags);
  add_flags("CUDAFLAGS", job.settings.cudaflags);
  add_flags("LDFLAGS", job.settings.link);
  if (!job.settings.cxx.empty()) environment["CXX"] = job.cxx;
  return environment;
}

Strings doubts_about_settings(const ManifestProject& suite, const ProjectSettings& settings) {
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

std::string source_content(const ProjectJob& job) {
  if (!job.project.is_local() || !job.source.commit.empty()) return "";  // it is in the key
  return digest(Command{.environment = take_snapshot(job.source.root, job.workdir)}.line());
}

bool run_project_steps(const std::vector<Strings>& commands, const ProjectJob& job,
                       const Settings& placeholders, BuildSteps& steps) {
  return std::ranges::all_of(commands, [&](const Strings& step) {
    return steps.run(fill_command(step, placeholders), placeholders.at("source"),
                     step_environment(job));
  });
}

bool prepare_fresh_copy(const ProjectJob& job, const ProjectFolder& folder,
                        const Settings& placeholders, BuildSteps& steps) {
  for (const ProjectSource& checkout : job.checkouts) folder.add_checkout(checkout);
  return run_project_steps(job.project.patch, job, placeholders, steps);
}

enum class BuildEnd { built, failed, needs_copy };

BuildEnd run_project_build(const ProjectJob& job, const ProjectFolder& folder, bool copies,
                           bool afresh, const Settings& placeholders, BuildSteps& steps) {
  if (afresh && !prepare_fresh_copy(job, folder, placeholders, steps)) return BuildEnd::failed;
  if (const auto& cmake = job.project.cmake) {
    if (!configure_cmake_project(*cmake, job.settings, placeholders, steps)) {
      return BuildEnd::failed;
    }
    if (!copies && cmake_builds_into(folder.top(), placeholders)) return BuildEnd::needs_copy;
    if (!build_cmake_project(*cmake, placeholders, steps)) return BuildEnd::failed;
  }
  return run_project_steps(job.project.build, job, placeholders, steps) ? BuildEnd::built
                                                                        : BuildEnd::failed;
}

BuiltProject build_project_in(const fs::path& parent, const ProjectJob& job) {
  const bool copies = !job.project.build.empty() || !job.project.patch.empty() ||
                      !job.checkouts.empty() ||
                      (job.project.cmake && fs::exists(parent / builds_in_source_mark));
  const std::string key = project_build_key(job, copies);
  ProjectFolder folder(parent / key, job.source, copies, job.workdir, [&] {
    if (job.on_output)
      job.on_output("waiting for another paceline that builds " + job.project.name);
  });
  BuiltProject built{
      .placeholders = {{"source", folder.source()},
                       {"build", folder.build()},
                       {"install", folder.install()},
                       {"cxx", job.cxx},
                       {"cxxflags", job.settings.cxxflags},
                       {"jobs", std::to_string(project_build_jobs())}},
      .log = job.workdir.area(Area::logs) / (parent.filename().string() + "-" + key + ".log"),
      .revision = job.source.revision,
      .warnings = doubts_about_settings(job.project, job.settings),
      .stamp = key};
  built.placeholders.insert(job.inputs.begin(), job.inputs.end());
  if (const auto revision = folder.finished_revision(); revision && job.settings.no_rebuild) {
    built.revision = *revision;
    return built;
  }

  // Git, run in a copy, must not find the user's repository above the workdir.
  Settings environment = build_environment(job);
  environment.emplace("GIT_CEILING_DIRECTORIES", parent);
  BuildSteps steps(built.log, environment, job.on_output);
  const bool builds = copies || job.project.cmake;
  const bool afresh = builds && folder.begin(job.toolchain);
  if (!fs::is_directory(folder.source())) {
    const std::string error =
        fmt::format("revision {} has no folder {}", built.revision, job.source.prefix.string());
    steps.say(error);
    return {.error = error, .log = built.log, .revision = built.revision};
  }
  fs::create_directories(folder.build());

  BuildEnd end = run_project_build(job, folder, copies, afresh, built.placeholders, steps);
  if (end == BuildEnd::failed && !afresh && !job.project.build.empty()) {
    steps.say("starting afresh, in case a step cannot run twice");
    folder.begin(job.toolchain);
    end = run_project_build(job, folder, copies, true, built.placeholders, steps);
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

void fetch_project_inputs(ProjectJob& job) {
  if (job.source.root.empty()) {
    job.source = locate_project(job.project, "", job.workdir, job.on_output);
  }
  for (const ExtraCheckout& each : job.project.checkouts) {
    job.checkouts.push_back(locate_checkout(each, job.workdir));
  }
  job.inputs = job.settings.given;
  job.inputs.insert(job.foundation.placeholders.begin(), job.foundation.placeholders.end());
  if (!job.project.data.empty()) {
    job.inputs["data"] = fetch_data(job.project.data, job.workdir, job.on_output);
  }
}

}  // namespace

fs::path project_builds_folder(const ManifestProject& project, const Workdir& workdir) {
  const std::string identity = digest(fs::weakly_canonical(project.folder).string());
  return fs::canonical(workdir.area(Area::projects)) / (file_name_for(project.name) + identity);
}

BuiltProject build_single_project(const ManifestProject& project, ProjectRole role,
                                  const ProjectSettings& settings, const Foundation& foundation,
                                  const Workdir& workdir, const OnBuildOutput& on_output) {
  ProjectJob job{project, settings, foundation, workdir, on_output};
  if (!is_working_tree(settings.rev)) {
    job.source = locate_project(project, settings.rev, workdir, on_output);
  }
  const fs::path parent = project_builds_folder(project, workdir);
  try {
    fetch_project_inputs(job);
  } catch (const UserError& unavailable) {  // which must not stop other suites
    const fs::path log = workdir.area(Area::logs) / (parent.filename().string() + "-fetch.log");
    write_file(log, fmt::format("{}\n", unavailable.what()));
    return {.error = unavailable.what(), .log = log};
  }
  identify_toolchain(job);
  // A patch is applied once, so a changed file needs a fresh copy.
  if (!project.patch.empty()) job.toolchain += source_content(job);
  BuiltProject built = build_project_in(parent, job);
  if (role == ProjectRole::component) {
    built.stamp = digest(built.stamp + job.toolchain + source_content(job));
  }
  return built;
}

}  // namespace paceline
