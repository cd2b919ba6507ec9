// A suite with its components: their order, and what each hands on to the next.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "projects/git.hpp"
#include "projects/project_folder.hpp"
#include "projects/project_job.hpp"

namespace paceline {
namespace {

bool is_search_path(const std::string& variable) {
  return variable == "PATH" || variable == "CPATH" || variable == "PYTHONPATH" ||
         variable.ends_with("LIBRARY_PATH") || variable.ends_with("INCLUDE_PATH") ||
         variable == "PKG_CONFIG_PATH" || variable == "CMAKE_PREFIX_PATH";
}

// A search path keeps the folders that this process has in it.
Settings add_to_environment(const Settings& under, const Settings& over) {
  Settings inherited;
  for (const auto& [name, value] : over) {
    const char* own = std::getenv(name.c_str());
    if (is_search_path(name) && own != nullptr) inherited[name] = own;
  }
  // NOLINTNEXTLINE(readability-suspicious-call-argument): three layers, the lowest first
  return layer_environment(layer_environment(inherited, under), over);
}

class ComponentBuilds {
 public:
  ComponentBuilds(const Workdir& workdir, const OnBuildOutput& on_output)
      : workdir_(&workdir), on_output_(&on_output) {}

  BuiltProject build(const ManifestProject& project, ProjectRole role,
                     const ProjectSettings& settings) {
    const Dependencies dependencies = dependencies_of(project, settings);
    BuiltProject built =
        build_single_project(project, role, settings, dependencies, *workdir_, *on_output_);
    if (!built.error.empty()) {
      if (role == ProjectRole::component) built.error.insert(0, "component " + project.name + ": ");
      return built;
    }
    Settings own;
    for (const auto& [name, value] : project.env) {
      own[name] = fill_placeholders(value, built.placeholders);
    }
    built.environment = add_to_environment(dependencies.environment, own);
    for (const Done& each : done_) {
      built.reached.insert(each.built.reached.begin(), each.built.reached.end());
    }
    use_locks_.insert(use_locks_.end(), built.use_locks.begin(), built.use_locks.end());
    built.use_locks = use_locks_;
    if (role == ProjectRole::component) done_.push_back({project, built, own});
    return built;
  }

 private:
  struct Done {
    ManifestProject project;
    BuiltProject built;
    Settings own_environment;
  };

  Dependencies dependencies_of(const ManifestProject& project,
                               const ProjectSettings& settings) const {
    // Each component follows those that it needs, so one pass backwards finds them all.
    std::set<std::string> needed(project.needs.begin(), project.needs.end());
    for (std::size_t i = done_.size(); i-- > 0;) {
      const ManifestProject& each = done_[i].project;
      if (needed.contains(each.name)) needed.insert(each.needs.begin(), each.needs.end());
    }

    Dependencies dependencies{.environment = settings.base_environment};
    for (const auto& [component, built, own] : done_) {
      if (!needed.contains(component.name)) continue;
      for (const char* folder : {"source", "build", "install"}) {
        dependencies.placeholders[component.name + "." + folder] = built.placeholders.at(folder);
      }
      Settings given = own;
      const std::string& prefix = built.placeholders.at("install");
      if (fs::exists(prefix)) given = layer_environment({{"CMAKE_PREFIX_PATH", prefix}}, own);
      dependencies.environment = add_to_environment(dependencies.environment, given);
      dependencies.stamps += built.stamp;
    }
    return dependencies;
  }

  const Workdir* workdir_;
  const OnBuildOutput* on_output_;
  std::vector<Done> done_;
  UseLocks use_locks_;
};

// A revision is one of the suite's repository, so it reaches only what shares that source.
ProjectSettings settings_of_component(const ManifestProject& component, const ManifestSuite& suite,
                                      ProjectSettings settings) {
  settings.cmake_defines.clear();
  if (component.archive || component.git != suite.git || component.rev != suite.rev)
    settings.rev.clear();
  return settings;
}

void pin_own_revisions(const ManifestProject& project, const ProjectSettings& settings,
                       const Workdir& workdir) {
  const auto pin = [&](const std::string& url, const std::string& rev) {
    if (settings.no_rebuild) {
      pin_revision(fetch_history(url, {rev}, workdir), rev);
    } else {
      follow_revision(url, rev, workdir);
    }
  };
  if (!project.git.empty()) pin(project.git, git_revision_of(project, settings.rev));
  if (project.is_local() && !is_working_tree(settings.rev))
    pin_revision(project.folder, settings.rev);
  for (const ExtraCheckout& each : project.checkouts) pin(each.git, each.rev);
}

}  // namespace

Settings layer_environment(Settings under, const Settings& over) {
  for (const auto& [name, value] : over) {
    if (!is_search_path(name) || !under.contains(name)) {
      under[name] = value;
      continue;
    }
    Strings folders;
    for (const std::string& folder : split(value + ":" + under[name], ':')) {
      if (!folder.empty() && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
    }
    under[name] = join(folders, ":");
  }
  return under;
}

BuiltProject build_components(const std::vector<ManifestProject>& components,
                              const ProjectSettings& settings, const Workdir& workdir,
                              const OnBuildOutput& on_output) {
  ComponentBuilds builds(workdir, on_output);
  BuiltProject built;
  for (const ManifestProject& component : components) {
    built = builds.build(component, ProjectRole::component, settings);
    if (!built.error.empty()) break;
  }
  return built;
}

BuiltProject build_project(const ManifestSuite& suite, const ProjectSettings& settings,
                           const Workdir& workdir, const OnBuildOutput& on_output) {
  Settings named = settings.cmake_defines;
  if (settings.is_cross) named.erase("CMAKE_TOOLCHAIN_FILE");  // which --toolchain has set
  if (!suite.cmake && !named.empty()) {
    throw UserError("cmake.{}: the suite {} is not built with CMake; leave the setting out",
                    named.begin()->first, suite.name);
  }
  if (suite.archive && !is_working_tree(settings.rev)) {
    throw UserError("{} comes from an archive, which has no revision {}; give it a git source",
                    suite.name, settings.rev);
  }
  ComponentBuilds builds(workdir, on_output);
  for (const ManifestProject& component : suite.components) {
    const ProjectSettings own = settings_of_component(component, suite, settings);
    BuiltProject built = builds.build(component, ProjectRole::component, own);
    if (!built.error.empty()) return built;
  }
  return builds.build(suite, ProjectRole::suite, settings);
}

void pin_project_revisions(const ManifestSuite& suite, const ProjectSettings& settings,
                           const Workdir& workdir) {
  for (const ManifestProject& component : suite.components)
    pin_own_revisions(component, settings_of_component(component, suite, settings), workdir);
  pin_own_revisions(suite, settings, workdir);
}

std::uintmax_t remove_project_builds(const ManifestSuite& suite, const Workdir& workdir) {
  std::uintmax_t bytes = remove_project_folders(project_builds_folder(suite, workdir));
  for (const ManifestProject& component : suite.components) {
    bytes += remove_project_folders(project_builds_folder(component, workdir));
  }
  return bytes;
}

}  // namespace paceline
