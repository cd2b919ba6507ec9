#include "toolchains/tree_project.hpp"

#include <algorithm>
#include <set>

#include "model/error.hpp"
#include "protocol/plan.hpp"
#include "suite/installation.hpp"
#include "toolchains/backends.hpp"
#include "toolchains/cmake_text.hpp"
#include "toolchains/file_state.hpp"
#include "toolchains/native_target.hpp"
#include "toolchains/sanitizers.hpp"
#include "toolchains/sycl.hpp"

namespace paceline {
namespace {

// These change what a compiler finds, as flags do.
std::string search_paths() {
  std::string paths;
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH",
                           "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (const char* value = std::getenv(name)) paths += fmt::format("{}={}\n", name, value);
  }
  return paths;
}

bool sets_debug_level(const Strings& flags) {
  return std::ranges::any_of(flags, [](const std::string& flag) {
    return flag == "-G" || (flag.starts_with("-g") && !flag.starts_with("-gencode"));
  });
}

class ProjectWriter {
 public:
  ProjectWriter(fs::path tree, Toolchain& toolchain)
      : tree_(std::move(tree)), toolchain_(&toolchain) {}

  ProgramTargets add(const Recipe& recipe) {
    const std::string& backend = recipe.column.backend;
    ProgramTargets targets{program_target_name(recipe)};
    if (!recipe.source.empty()) {
      const bool is_cuda = recipe.source.extension() == ".cu";
      const std::string kind = is_cuda ? "PACELINE_CUDA_SOURCE" : "PACELINE_HOST_SOURCE";
      targets.objects.push_back(add_unit(recipe.source, backend, backend == "cuda", kind));
      for (const fs::path& source : toolchain_->linked_sources()) {
        const bool needs_cuda = source.extension() == ".cu";
        if (!needs_cuda || backend == "cuda")
          targets.objects.push_back(add_unit(source, backend, needs_cuda, "PACELINE_LINKED"));
      }
    }
    if (!recipe.variant_file.empty()) {
      const std::string name = fmt::format("PACELINE_VARIANT \"{}\"", recipe.column.variant);
      targets.objects.push_back(add_unit(recipe.variant_file, backend, backend == "cuda", name));
    }
    add_executable(recipe, targets);
    if (backend != gbench_driver)
      targets.objects.insert(targets.objects.end(), {"paceline_" + backend, "paceline_core"});
    return targets;
  }

  const std::string& text() const { return text_; }

 private:
  // The library that a back end's sources build against; none for Google Benchmark's.
  std::string backend_library(const std::string& backend) {
    if (backend == gbench_driver) return "";
    if (written_.insert(backend).second)
      text_ += fmt::format("paceline_add_backend({})\n", backend);
    return "paceline_" + backend;
  }

  // Line tables let a crash show the user's line, and change no code. They are kept from the
  // compilers of devices, for which that is not certain.
  std::string line_table_flag(const fs::path& source, const std::string& backend,
                              bool as_cuda) const {
    if (backend == "sycl" || (backend == "omp-target" && !toolchain_->cxx().is_clang)) return "";
    if (source.string().starts_with(installed_folder("suites").string() + "/")) return "";
    if (as_cuda) return sets_debug_level(toolchain_->cuda_flags()) ? "" : "-Xcompiler=-g1";
    return toolchain_->settings().sanitize || sets_debug_level(toolchain_->cxx_flags()) ? ""
                                                                                        : "-g1";
  }

  // The source is compiled through a file that includes it. That gives it the language of its back
  // end, and keeps the user's paths out of CMake's lists.
  std::string add_unit(const fs::path& source, const std::string& backend, bool as_cuda,
                       const std::string& definition) {
    const bool is_c = source.extension() == ".c";
    const std::string library = is_c ? "" : backend_library(backend);
    std::string name = fmt::format("{}-{}-unit", file_name_for(source), backend);
    if (!written_.insert(name).second) return name;
    if (source.string().find_first_of("\"\n") != std::string::npos) {
      throw UserError(
          "{}: compilers cannot include a path with a quote or a line break in it; rename it",
          source.string());
    }
    const char* host_extension = is_c ? "c" : "cpp";
    const std::string file = fmt::format("units/{}.{}", name, as_cuda ? "cu" : host_extension);
    const std::string content =
        fmt::format("#define {}\n#include \"{}\"\n", definition, source.string());
    if (!fs::exists(tree_ / file) || read_file(tree_ / file) != content)
      write_file(tree_ / file, content);

    text_ += fmt::format("add_library({0} OBJECT {1})\ntarget_link_libraries({0} PRIVATE {2})\n",
                         name, file, library);
    if (const std::string flag = line_table_flag(source, backend, as_cuda); !flag.empty())
      text_ += fmt::format("target_compile_options({} PRIVATE {})\n", name, flag);
    if (definition.starts_with("PACELINE_VARIANT")) {  // Highway includes a file again by its name
      text_ += fmt::format("target_include_directories({} PRIVATE {})\n", name,
                           cmake_text(source.parent_path()));
    }
    return name;
  }

  // For another machine. A static program cannot load a device's driver.
  std::string portability_flags(const Recipe& recipe, const Strings& libraries) const {
    const std::optional<Target>& target = toolchain_->settings().target;
    if (!target) return "";
    if (recipe.column.backend == "sycl") return "";  // it shares C++'s library with its runtime
    const Backend* backend = find_backend(recipe.column.backend);
    if (backend != nullptr && backend->has_device()) return " -static-libstdc++ -static-libgcc";
    const auto has_archive = [&](const std::string& flag) {
      return !flag.starts_with("-l") || toolchain_->has_library_file("lib" + flag.substr(2) + ".a");
    };
    const bool is_static = target->prefers_static && !toolchain_->settings().sanitize &&
                           toolchain_->link_flags().empty() &&
                           std::ranges::all_of(libraries, has_archive);
    return is_static ? " -static" : "";
  }

  void add_executable(const Recipe& recipe, const ProgramTargets& targets) {
    Strings flags;
    for (const OptionalLibrary& library : optional_libraries()) {
      if (!is_chosen(library.needed_by, recipe.column) || library.check(*toolchain_)) continue;
      std::ranges::copy(library.link_flags(*toolchain_), std::back_inserter(flags));
    }
    std::string libraries = backend_library(recipe.column.backend);
    for (const std::string& flag : flags) libraries += " " + cmake_text(flag);
    libraries += portability_flags(recipe, flags);
    text_ += fmt::format(
        "add_executable({0})\n"
        "target_link_libraries({0} PRIVATE {1} {2})\n"
        "target_link_options({0} PRIVATE LINKER:--dependency-file={0}.d)\n"
        "set_target_properties({0} PROPERTIES LINKER_LANGUAGE CXX)\n",
        targets.executable, join(targets.objects, " "), libraries);
  }

  fs::path tree_;
  Toolchain* toolchain_;
  std::string text_;
  std::set<std::string> written_;
};

}  // namespace

std::string TreeSettings::key() const {
  static const std::string machine = own_processor_kind() + search_paths();
  return digest(preamble + machine + gpu_architectures);
}

std::string TreeSettings::compiler_signature() const {
  std::string signature;
  for (const Compiler& compiler : compilers)
    signature += compiler.version + stat_signature(compiler.own_files);
  return digest(signature);
}

// Flags are set after project(), so that a wrong one is an ordinary compile error.
TreeSettings tree_settings(Toolchain& toolchain, const std::string& backend) {
  const Compiler& cxx = backend == "sycl" ? toolchain.sycl().value() : toolchain.cxx();
  TreeSettings settings{{cxx}};
  Strings flags = toolchain.cxx_flags();
  // Fast math is icpx's default.
  if (cxx.path.filename() == "icpx") flags.insert(flags.begin(), "-fp-model=precise");
  const bool sanitize = toolchain.settings().sanitize;
  if (sanitize && is_sanitized_on_host(backend))
    std::ranges::copy(host_sanitizer_flags(), std::back_inserter(flags));
  std::string before = cmake_set("CMAKE_CXX_COMPILER", cxx.path);
  Strings link_flags = toolchain.link_flags();
  if (const auto& target = toolchain.settings().target) {
    before += cmake_target_settings(*target);
    link_flags.insert(link_flags.end(), target->link_flags.begin(), target->link_flags.end());
  }
  std::string after = cmake_set("CMAKE_CXX_FLAGS", shell_line(flags)) +
                      cmake_set("CMAKE_CXX_STANDARD_LIBRARIES", shell_line(link_flags));
  if (backend == "cuda") {
    settings.compilers.push_back(toolchain.nvcc().value());
    before += cmake_set("CMAKE_CUDA_COMPILER", toolchain.nvcc()->path) +
              cmake_set("CMAKE_CUDA_HOST_COMPILER", toolchain.cxx().path) +
              "set(CMAKE_CUDA_ARCHITECTURES OFF)\n";
    // CMake learns of CUDA's runtime libraries by linking a trial program.
    if (toolchain.settings().target) before += "unset(CMAKE_TRY_COMPILE_TARGET_TYPE)\n";
    Strings cuda_flags = toolchain.cuda_flags();
    if (sanitize) cuda_flags.emplace_back(cuda_sanitizer_flag);
    after += cmake_set("CMAKE_CUDA_FLAGS", shell_line(cuda_flags));
  }
  if ((backend == "cuda" || backend == "omp-target") && !toolchain.settings().target)
    settings.gpu_architectures = own_gpu_architectures();
  if (const auto& cc = toolchain.cc()) {
    settings.compilers.push_back(*cc);
    Strings c_flags = toolchain.c_flags();
    if (sanitize && is_sanitized_on_host(backend))
      std::ranges::copy(host_sanitizer_flags(), std::back_inserter(c_flags));
    before += cmake_set("CMAKE_C_COMPILER", cc->path);
    after += "enable_language(C)\n" + cmake_set("CMAKE_C_FLAGS", shell_line(c_flags));
  }
  if (backend == "sycl") {
    after += cmake_set("PACELINE_SYCL_ROOT", sycl_root(toolchain.settings()).value());
  }
  settings.preamble = fmt::format(
      "cmake_minimum_required(VERSION 3.25)\n{}project(benchmarks CXX{})\n{}"
      "set(CMAKE_EXE_LINKER_FLAGS \"\")\nset(CMAKE_BUILD_TYPE \"\")\ninclude({})\n",
      before, backend == "cuda" ? " CUDA" : "", after,
      cmake_text(installed_folder("harness") / "harness.cmake"));
  return settings;
}

std::string program_target_name(const Recipe& recipe) {
  const std::string variant =
      recipe.variant_file.empty() ? "" : "-" + digest(recipe.variant_file.string()).substr(8);
  return fmt::format("{}-{}{}",
                     file_name_for(recipe.source.empty() ? "device" : recipe.source.string()),
                     recipe.column.backend, variant);
}

std::vector<ProgramTargets> write_tree_project(const fs::path& tree, Toolchain& toolchain,
                                               const TreeSettings& settings,
                                               const std::vector<Recipe>& recipes) {
  fs::create_directories(tree / "units");
  ProjectWriter writer(tree, toolchain);
  std::vector<ProgramTargets> targets;
  targets.reserve(recipes.size());
  for (const Recipe& recipe : recipes) targets.push_back(writer.add(recipe));
  write_file(tree / "CMakeLists.txt", settings.preamble + writer.text());
  return targets;
}

}  // namespace paceline
