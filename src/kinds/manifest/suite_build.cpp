#include "kinds/manifest/suite_build.hpp"

#include <fmt/format.h>

#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

bool has_build(const ManifestSuite& suite) {
  return suite.cmake || !suite.build.empty() || !suite.patch.empty() || !suite.components.empty();
}

}  // namespace

ProjectSettings project_settings_of(const BuildContext& context) {
  const Request& request = context.request();
  const BuildSettings& build = request.build;
  ProjectSettings settings{.rev = request.rev,
                           .cxx = build.cxx,
                           .cxxflags = build.cxxflags,
                           .cc = build.cc,
                           .cflags = build.cflags,
                           .cudaflags = build.cudaflags,
                           .link = build.link,
                           .cmake_defines = request.cmake_defines,
                           .environment = request.environment,
                           .no_rebuild = request.no_rebuild,
                           .base_environment = sycl_environment(build),
                           .invocation_id = context.job_id(),
                           .folder = build.folder};
  if (build.target && !build.target->cxx.empty()) {
    settings.cxxflags = shell_line(build.target->flags) + " " + settings.cxxflags;
    if (!build.cflags.empty())
      settings.cflags = shell_line(build.target->flags) + " " + build.cflags;
    settings.is_cross = true;
    settings.link += " " + shell_line(build.target->link_flags);
    if (!build.target->cmake_file.empty())
      settings.cmake_defines.emplace("CMAKE_TOOLCHAIN_FILE", build.target->cmake_file);
  }
  if (build.sanitize) {
    settings.cxxflags += " " + shell_line(host_sanitizer_flags());
    if (!build.cflags.empty()) settings.cflags += " " + shell_line(host_sanitizer_flags());
    settings.cudaflags += fmt::format(" {}", cuda_sanitizer_flag);
    settings.link += " " + host_sanitizer_flags().front();
  }
  if (const auto root = sycl_root(build)) {
    settings.given["sycl"] = *root;
    settings.sycl_cxx = *sycl_compiler_path(build);
  }
  if (!build.ur.empty()) settings.given["ur"] = fs::canonical(build.folder / build.ur);
  settings.given["adapter"] = build.adapter.empty() ? "level_zero" : lower_case(build.adapter);
  return settings;
}

BuiltProject build_suite(const ManifestSuite& suite, const ProjectSettings& settings,
                         BuildContext& context) {
  Console& console = context.console();
  try {
    pin_project_revisions(suite, settings, context.workdir());
  } catch (const UserError& unavailable) {  // which must not stop other suites
    if (!is_working_tree(settings.rev)) throw;
    return {.error = unavailable.what()};
  }
  const Descriptor machine_lock = has_build(suite) ? context.lock_machine() : Descriptor();
  console.begin("building " + suite.name + (settings.rev.empty() ? "" : " at " + settings.rev));
  BuiltProject built = build_project(suite, settings, context.workdir(), build_progress(console));
  console.clear();
  return built;
}

OnBuildOutput build_progress(Console& console) {
  return [&console](const std::string& line) {
    double done = 0;  // Ninja's lines start with [done/total]
    double total = 0;
    if (line.starts_with('[') && line.find('/') < line.find(']')) {
      done = std::strtod(line.c_str() + 1, nullptr);
      total = std::strtod(line.c_str() + line.find('/') + 1, nullptr);
    }
    console.progress(done, total, line);
  };
}

}  // namespace paceline
