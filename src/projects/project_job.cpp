#include "projects/project_job.hpp"

#include <algorithm>

#include "dependencies/shell_calls.hpp"
#include "model/error.hpp"
#include "toolchains/compiler.hpp"
#include "toolchains/file_state.hpp"

namespace paceline {
namespace {

std::string build_variable(const ProjectJob& job, const std::string& name) {
  return variable_of({.environment = build_environment(job)}, name);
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

// Returns its files.
std::vector<fs::path> identify_c_compiler(ProjectJob& job) {
  const ProjectSettings& given = job.settings;
  std::string name = given.cc;
  if (name.empty() && !given.cxx.empty() && !given.cmake_defines.contains("CMAKE_C_COMPILER"))
    name = matching_c_compiler(job.cxx).value_or("");
  if (!name.empty()) {
    const Compiler compiler = identify_compiler(name, given.folder, Language::c);
    job.cc = job.chosen.cc = compiler.path;
    return compiler.own_files;
  }
  job.cc = build_variable(job, "CC");
  if (job.cc.empty()) job.cc = "cc";
  job.cc = find_program(job.cc, given.folder).value_or(job.cc);
  return {job.cc};
}

}  // namespace

Settings build_environment(const ProjectJob& job) {
  return layer_environment(job.dependencies.environment, job.settings.environment);
}

void identify_toolchain(ProjectJob& job) {
  const fs::path& folder = job.settings.folder;
  job.chosen = job.settings;
  job.chosen.cflags = c_flags_for(job.settings.cflags, job.settings.cxxflags);
  job.machine = own_processor_kind();
  job.cxx = job.settings.cxx.empty() ? default_project_compiler(job) : job.settings.cxx;
  std::vector<fs::path> files;
  // A project may need no C++ compiler, unless the user has named one.
  if (!job.settings.cxx.empty() || find_program(job.cxx, folder)) {
    const Compiler compiler = identify_compiler(job.cxx, folder);
    job.cxx = compiler.path;
    if (!job.settings.cxx.empty()) job.chosen.cxx = job.cxx;
    files = compiler.own_files;
  }
  if (const auto nvcc = find_nvcc(folder)) {
    files.insert(files.end(), nvcc->own_files.begin(), nvcc->own_files.end());
    job.machine += own_gpu_architectures();
  }
  if (!job.settings.sycl_cxx.empty()) {
    const Compiler sycl = identify_compiler(job.settings.sycl_cxx, folder);
    files.insert(files.end(), sycl.own_files.begin(), sycl.own_files.end());
  }
  std::ranges::copy(identify_c_compiler(job), std::back_inserter(files));

  job.toolchain = stat_signature(files) + job.dependencies.stamps;
  for (const char* name : {"CXX", "CC", "CXXFLAGS", "CFLAGS", "CPPFLAGS", "CUDAFLAGS", "LDFLAGS",
                           "CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE"}) {
    job.toolchain += fmt::format("\n{}={}", name, build_variable(job, name));
  }
}

}  // namespace paceline
