// Builds one suite or component in its folder.
#include <algorithm>

#include "model/error.hpp"
#include "process/interrupt.hpp"
#include "process/output_log.hpp"
#include "process/spawn.hpp"
#include "projects/checkout.hpp"
#include "projects/folder_locks.hpp"
#include "projects/project_downloads.hpp"
#include "projects/project_job.hpp"
#include "projects/project_steps.hpp"
#include "toolchains/compiler.hpp"

namespace paceline {
namespace {

// In a suite's folder, once its CMake build has been seen to write among its sources.
constexpr const char* builds_in_source_mark = "builds-in-source";

// Always of one length: a path that is built into a program moves its code and its stack.
std::string project_build_key(const ProjectJob& job, bool copies) {
  const ProjectSettings& settings = job.settings;
  const CMakeRecipe cmake = job.project.cmake.value_or(CMakeRecipe());
  Strings parts{job.source.root,
                job.source.commit,
                settings.cxx.empty() ? "" : job.cxx,
                settings.cxxflags,
                job.chosen.cc,
                job.chosen.cflags,
                job.machine,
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
    const bool is_always_used = name == "sycl" || job.dependencies.placeholders.contains(name);
    if (is_always_used || build_mentions(job.project, name)) parts.push_back(value);
  }
  if (cmake.install) parts.emplace_back("install");
  return digest(shell_line(parts));
}

std::string source_content(const ProjectJob& job) {
  if (!job.project.is_local() || !job.source.commit.empty()) return "";  // it is in the key
  return digest(Command{.environment = take_snapshot(job.source.root, job.workdir)}.line());
}

bool run_project_steps(const std::vector<Strings>& commands, const ProjectJob& job,
                       const ProjectFolder& folder, const Settings& placeholders,
                       BuildSteps& steps) {
  const StepSettings settings =
      settings_for_steps(job.project, job.chosen, folder, placeholders, build_environment(job));
  return std::ranges::all_of(commands, [&](const Strings& step) {
    return steps.run(fill_command(step, settings.placeholders), placeholders.at("source"),
                     settings.environment);
  });
}

enum class BuildEnd { built, failed, needs_copy };

BuildEnd run_project_build(const ProjectJob& job, const ProjectFolder& folder, bool copies,
                           bool afresh, const Settings& placeholders, BuildSteps& steps) {
  if (afresh) {
    for (const ProjectSource& checkout : job.checkouts) folder.add_checkout(checkout);
    if (!run_project_steps(job.project.patch, job, folder, placeholders, steps))
      return BuildEnd::failed;
  }
  if (const auto& cmake = job.project.cmake) {
    if (!configure_cmake_project(*cmake, job.chosen, placeholders, steps)) {
      return BuildEnd::failed;
    }
    if (!copies && cmake_builds_into(folder.top(), placeholders)) return BuildEnd::needs_copy;
    for (const Language language : cmake_languages(folder.build()))
      write_file(folder.mark_of(language), "");
    if (!build_cmake_project(*cmake, placeholders, steps)) return BuildEnd::failed;
  }
  return run_project_steps(job.project.build, job, folder, placeholders, steps) ? BuildEnd::built
                                                                                : BuildEnd::failed;
}

enum class FolderUse { build, reuse, skip };

FolderUse use_of_folder(const ProjectFolder& folder, const ProjectJob& job) {
  const ManifestProject& project = job.project;
  if (job.settings.no_rebuild && folder.finished_revision()) return FolderUse::reuse;
  if (lock_unless_in_use(folder.path())) return FolderUse::build;
  // Only Ninja can tell that nothing outside the sources has changed either.
  if (folder.was_built_for(job.settings.invocation_id, job.toolchain) ||
      (project.cmake && project.build.empty() && folder.has_current_sources(job.toolchain) &&
       is_cmake_build_current(*project.cmake, folder.build()))) {
    return FolderUse::reuse;
  }
  // A command that has just finished measuring has yet to store and print its results.
  const Clock::time_point deadline = after_seconds(2);
  while (Clock::now() < deadline) {
    sleep_unless_interrupted(0.05);
    if (lock_unless_in_use(folder.path())) return FolderUse::build;
  }
  return FolderUse::skip;
}

BuiltProject unbuilt_project(const ProjectFolder& folder, const ProjectJob& job) {
  const std::string name = folder.path().filename();
  BuiltProject built{.placeholders = {{"source", folder.source()},
                                      {"build", folder.build()},
                                      {"install", folder.install()},
                                      {"cxx", job.cxx},
                                      {"cxxflags", job.chosen.cxxflags},
                                      {"cc", job.cc},
                                      {"cflags", job.chosen.cflags},
                                      {"jobs", std::to_string(project_build_jobs())}},
                     .log = job.workdir.area(Area::logs) /
                            (folder.path().parent_path().filename().string() + "-" + name + ".log"),
                     .revision = job.source.revision,
                     .stamp = name};
  built.placeholders.insert(job.inputs.begin(), job.inputs.end());
  return built;
}

bool misses_c_compiler(const ProjectJob& job, const ProjectFolder& folder) {
  const Settings& defines = job.settings.cmake_defines;
  return !job.chosen.cxx.empty() && job.chosen.cc.empty() && compiles_c(job.project, folder) &&
         !defines.contains("CMAKE_C_COMPILER") && !defines.contains("CMAKE_TOOLCHAIN_FILE");
}

// A failure is left in `built`.
BuildEnd build_in_folder(ProjectFolder& folder, const ProjectJob& job, bool copies,
                         BuiltProject& built) {
  // Git, run in a copy, must not find the user's repository above the workdir.
  Settings environment = build_environment(job);
  environment.emplace("GIT_CEILING_DIRECTORIES", folder.path().parent_path());
  BuildSteps steps(built.log, environment, job.on_output);
  const auto fail = [&](const std::string& error) {
    steps.say(built.error = error);
    return BuildEnd::failed;
  };
  const bool builds = copies || job.project.cmake;
  const bool afresh = builds && folder.begin(job.toolchain);
  if (!fs::is_directory(folder.source())) {
    return fail(
        fmt::format("revision {} has no folder {}", built.revision, job.source.prefix.string()));
  }
  fs::create_directories(folder.build());

  BuildEnd end = run_project_build(job, folder, copies, afresh, built.placeholders, steps);
  if (end == BuildEnd::failed && !afresh && !job.project.build.empty()) {
    steps.say("starting afresh, in case a step cannot run twice");
    folder.begin(job.toolchain);
    end = run_project_build(job, folder, copies, true, built.placeholders, steps);
  }
  if (end == BuildEnd::failed) built.error = steps.error();
  if (end != BuildEnd::built) return end;
  if (misses_c_compiler(job, folder)) return fail(no_c_compiler_message(job.cxx));
  if (builds) folder.finish(job.settings.invocation_id);
  return end;
}

BuiltProject build_project_in(const fs::path& parent, const ProjectJob& job) {
  const bool copies = !job.project.build.empty() || !job.project.patch.empty() ||
                      !job.checkouts.empty() ||
                      (job.project.cmake && fs::exists(parent / builds_in_source_mark));
  const std::string key = project_build_key(job, copies);
  const auto on_wait = [&] {
    if (job.on_output)
      job.on_output("waiting for another paceline that builds " + job.project.name);
  };
  for (int number = job.settings.no_rebuild ? number_of_last_build(parent, key) : 0;; ++number) {
    ProjectFolder folder(numbered_build_folder(parent, key, number), job.source, copies,
                         job.workdir, on_wait);
    const FolderUse use = use_of_folder(folder, job);
    if (use == FolderUse::skip) continue;
    BuiltProject built = unbuilt_project(folder, job);
    if (use == FolderUse::reuse) {
      if (job.settings.no_rebuild) built.revision = folder.finished_revision().value_or("");
    } else if (build_in_folder(folder, job, copies, built) == BuildEnd::needs_copy) {
      write_file(parent / builds_in_source_mark, "");
      return build_project_in(parent, job);
    }
    if (!built.error.empty())
      return {.error = built.error, .log = built.log, .revision = built.revision};
    built.reached = reached_settings(job.project, job.settings, folder);
    if (!job.settings.invocation_id.empty()) {
      built.use_locks = job.use_locks;
      if (copies || job.project.cmake) mark_in_use(folder.path(), built.use_locks);
    }
    remove_spare_build_folders(parent, key, number);
    return built;
  }
}

void fetch_project_inputs(ProjectJob& job) {
  if (job.source.root.empty()) {
    job.source = locate_project(job.project, "", job.workdir, job.on_output);
  }
  for (const ExtraCheckout& each : job.project.checkouts) {
    job.checkouts.push_back(locate_checkout(each, job.workdir));
  }
  job.inputs = job.settings.given;
  job.inputs.insert(job.dependencies.placeholders.begin(), job.dependencies.placeholders.end());
  if (!job.project.data.empty()) {
    job.inputs["data"] = fetch_data(job.project.data, job.workdir, job.on_output, job.use_locks);
  }
}

}  // namespace

fs::path project_builds_folder(const ManifestProject& project, const Workdir& workdir) {
  const std::string identity = digest(fs::weakly_canonical(project.folder).string());
  return fs::canonical(workdir.area(Area::projects)) / (file_name_for(project.name) + identity);
}

BuiltProject build_single_project(const ManifestProject& project, ProjectRole role,
                                  const ProjectSettings& settings, const Dependencies& dependencies,
                                  const Workdir& workdir, const OnBuildOutput& on_output) {
  ProjectJob job{project, settings, dependencies, workdir, on_output};
  if (!is_working_tree(settings.rev)) {
    job.source = locate_project(project, settings.rev, workdir, on_output);
  }
  const fs::path parent = project_builds_folder(project, workdir);
  try {
    fetch_project_inputs(job);
  } catch (const UserError& unavailable) {  // which must not stop other suites
    const fs::path log = workdir.area(Area::logs) / (parent.filename().string() + "-fetch.log");
    write_log(log, fmt::format("{}\n", unavailable.what()));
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
