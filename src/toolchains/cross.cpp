#include "toolchains/cross.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "process/child.hpp"
#include "suite/catalog.hpp"
#include "toolchains/cmake_text.hpp"

namespace paceline {
namespace {

// The oldest Android with all that the harness calls.
constexpr int oldest_android_level = 26;

// A toolchain file is a program, so CMake itself must say what it sets.
constexpr const char* toolchain_reader = R"cmake(cmake_minimum_required(VERSION 3.25)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(toolchain CXX)
set(flags "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  string(APPEND flags " --target=${CMAKE_CXX_COMPILER_TARGET}")
endif()
if(CMAKE_SYSROOT)
  string(APPEND flags " '--sysroot=${CMAKE_SYSROOT}'")
endif()
file(WRITE "${CMAKE_BINARY_DIR}/facts" "${CMAKE_CXX_COMPILER}\n${flags}\n${CMAKE_EXE_LINKER_FLAGS}\n"
           "${CMAKE_CROSSCOMPILING_EMULATOR}\n")
)cmake";

Strings facts_of_toolchain_file(const fs::path& file, const Workdir& workdir) {
  const fs::path kept =
      workdir.area(Area::builds) / ("toolchain-" + digest(file.string() + read_file(file)));
  if (!fs::exists(kept)) {
    const ScratchFolder folder;
    write_file(folder.path() / "CMakeLists.txt", toolchain_reader);
    const Finished configured =
        run_tool({{"cmake", "-GNinja", "-S", folder.path(), "-B", folder.path() / "out",
                   "-DCMAKE_TOOLCHAIN_FILE=" + file.string()},
                  {{"CXXFLAGS", ""}, {"LDFLAGS", ""}}});
    if (!configured.exit.ok())
      throw UserError("CMake refuses --toolchain {}:\n{}", file.string(), trim(configured.errors));
    write_file(kept, read_file(folder.path() / "out/facts"));
  }
  Strings facts = split(read_file(kept), '\n');
  facts.resize(4);
  return facts;
}

CrossSetup setup_by_file(const fs::path& file, const RemoteMachine& remote,
                         const Workdir& workdir) {
  const Strings facts = facts_of_toolchain_file(file, workdir);
  CrossSetup setup{{.cxx = facts[0],
                    .flags = shell_words(facts[1]),
                    .link_flags = shell_words(facts[2]),
                    .cmake_file = file}};
  const std::string triple(
      trim(run_tool(Command{{facts[0]}}.with(setup.target.flags).with({"-dumpmachine"})).output));
  setup.target.has_ndk = triple.find("android") != std::string::npos;
  setup.target.prefers_static = !setup.target.has_ndk;
  if (triple.starts_with(remote.architecture + "-")) return setup;
  if (facts[3].empty()) {
    throw UserError(
        "{} builds for {}, and {} is {}; to emulate it, set CMAKE_CROSSCOMPILING_EMULATOR there",
        file.string(), triple, remote.shell->label(), remote.architecture);
  }
  setup.emulator = split(facts[3], ';');
  return setup;
}

Target ndk_target(const fs::path& ndk, const RemoteMachine& remote) {
  const fs::path compiler = ndk / "toolchains/llvm/prebuilt/linux-x86_64/bin/clang++";
  if (!find_program(compiler)) {
    throw UserError("ANDROID_NDK_HOME is no NDK: there is no {}", compiler.string());
  }
  return {.cxx = compiler,
          .flags = {fmt::format("--target={}-linux-android{}", remote.architecture,
                                oldest_android_level)},
          .link_flags = {"-static-libstdc++", "-static-openmp"},
          .has_ndk = true};
}

Target debian_target(const RemoteMachine& remote) {
  const std::string compiler = remote.architecture + "-linux-gnu-g++";
  if (find_program(compiler)) return {.cxx = compiler, .prefers_static = true};
  std::string package = "g++-" + remote.architecture + "-linux-gnu";
  std::ranges::replace(package, '_', '-');
  throw UserError("{} is {}; install {}{}, or give --toolchain FILE", remote.shell->label(),
                  remote.architecture, package,
                  remote.android_level > 0 ? ", set ANDROID_NDK_HOME" : "");
}

// The highest instruction set of the remote processor that a compiler can be given by name.
Strings architecture_flags(const RemoteMachine& remote, const RemoteMachine& here) {
  const bool is_x86 = remote.architecture == "x86_64";
  if (remote.cpu == here.cpu && remote.cpu_features == here.cpu_features)
    return {is_x86 ? "-march=native" : "-mcpu=native"};
  if (!is_x86) return {};
  const auto has = [&](const Strings& features) {
    return std::ranges::all_of(features, [&](const std::string& feature) {
      return std::ranges::count(remote.cpu_features, feature) > 0;
    });
  };
  if (has({"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"})) return {"-march=x86-64-v4"};
  if (has({"avx2", "fma", "bmi2", "movbe", "f16c"})) return {"-march=x86-64-v3"};
  return {has({"sse4_2", "popcnt"}) ? "-march=x86-64-v2" : "-march=x86-64"};
}

// Header-only packages suit every architecture, but /usr/include as a whole does not.
fs::path portable_headers(const Workdir& workdir) {
  const fs::path folder = workdir.area(Area::builds) / "headers";
  fs::create_directories(folder);
  const fs::path beside = own_folder().parent_path() / "include";  // as in a conda environment
  for (const char* package : {"CL", "fmt", "nlohmann"}) {
    for (const fs::path& root :
         {beside, fs::path("/usr/local/include"), fs::path("/usr/include")}) {
      std::error_code is_there_already;
      if (fs::exists(root / package))
        fs::create_directory_symlink(root / package, folder / package, is_there_already);
    }
  }
  return folder;
}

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

CrossSetup cross_setup_for(const RemoteMachine& remote, const RemoteMachine& here,
                           const RemoteOptions& options, bool is_device, const Workdir& workdir) {
  const std::string ndk = variable_or("ANDROID_NDK_HOME", "");
  CrossSetup setup;
  Target& target = setup.target;
  if (!options.toolchain_file.empty()) {
    setup = setup_by_file(fs::absolute(options.folder / options.toolchain_file), remote, workdir);
  } else if (remote.android_level > 0 && !ndk.empty()) {
    target = ndk_target(ndk, remote);
  } else if (remote.architecture != here.architecture) {
    target = debian_target(remote);
  } else {
    target = {.flags = architecture_flags(remote, here), .prefers_static = is_device};
  }
  if (!target.cxx.empty())
    target.flags.push_back("-idirafter" + portable_headers(workdir).string());
  target.cuda_architecture = remote.cuda_architecture;
  target.is_android = remote.android_level > 0;
  return setup;
}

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
