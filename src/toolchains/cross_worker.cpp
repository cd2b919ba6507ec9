#include "toolchains/cross_worker.hpp"

#include "model/error.hpp"
#include "suite/installation.hpp"
#include "toolchains/cmake_text.hpp"
#include "toolchains/diagnostics.hpp"

namespace paceline {
namespace {

constexpr const char* worker_project = R"cmake(project(worker CXX)
set(CMAKE_BUILD_TYPE "")
add_compile_options(-std=c++20 -O1)
add_compile_definitions(FMT_HEADER_ONLY PACELINE_STATIC_WORKER)
include_directories("${sources}" "${harness}")
add_executable(paceline-worker "${harness}/core/host.cpp")
target_link_options(paceline-worker PRIVATE -static -s -pthread)
include("${sources}/worker/folders.cmake")
foreach(folder IN LISTS paceline_worker_folders)
  file(GLOB files CONFIGURE_DEPENDS "${sources}/${folder}/*.cpp")
  string(MAKE_C_IDENTIFIER "${folder}" unit)
  add_library(${unit} OBJECT ${files})
  set_target_properties(${unit} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(paceline-worker PRIVATE ${unit})
endforeach()
)cmake";

// A static program carries its own C library, so it may use a newer Android's than the device has.
Target for_static_worker(Target target) {
  constexpr const char* first_with_spawn_chdir = "34";
  for (std::string& flag : target.flags) {
    const std::size_t at = flag.rfind("android");
    if (flag.starts_with("--target=") && at != std::string::npos)
      flag = flag.substr(0, at) + "android" + first_with_spawn_chdir;
  }
  return target;
}

}  // namespace

fs::path build_worker_for(const Target& target, const Workdir& workdir,
                          const OnBuildStep& on_step) {
  const std::string project = "cmake_minimum_required(VERSION 3.25)\n" +
                              cmake_set("CMAKE_CXX_COMPILER", target.cxx) +
                              cmake_target_settings(for_static_worker(target)) +
                              cmake_set("CMAKE_EXE_LINKER_FLAGS", shell_line(target.link_flags)) +
                              cmake_set("sources", installed_folder("worker")) +
                              cmake_set("harness", installed_folder("harness")) + worker_project;
  const fs::path tree = workdir.area(Area::builds) / ("worker-" + digest(project));
  fs::create_directories(tree);
  const FileLock lock = FileLock::acquire(tree / "lock", FileLock::Mode::exclusive);
  write_file(tree / "CMakeLists.txt", project);
  const TreeOutput output = build_tree(tree, {{"CXXFLAGS", ""}}, on_step);
  fs::path worker = tree / "out/paceline-worker";
  if (output.failures.empty() && fs::exists(worker)) return worker;
  throw UserError(
      "paceline-worker does not build with {}. It needs C++20, and the headers of libfmt-dev "
      "and nlohmann-json3-dev:\n{}",
      target.cxx, first_errors(output.log));
}

}  // namespace paceline
