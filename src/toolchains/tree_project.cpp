#include "toolchains/tree_project.hpp"

#include <algorithm>
#include <set>

#include "model/error.hpp"
#include "protocol/plan.hpp"
#include "suite/catalog.hpp"
#include "toolchains/backends.hpp"
#include "toolchains/cmake_text.hpp"
#include "toolchains/compiler.hpp"
#include "toolchains/file_state.hpp"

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

class ProjectWriter {
 public:
  ProjectWriter(fs::path tree, Toolchain& toolchain)
      : tree_(std::move(tree)), toolchain_(&toolchain) {}

  ProgramTargets add(const Recipe& recipe) {
    const std::string& backend = recipe.column.backend;
    const bool has_language = backend_is(backend, &Backend::has_language);
    ProgramTargets targets{program_target_name(recipe)};
    const auto add_source = [&](const fs::path& source, bool in_own_language,
                                const std::string& definition) {
      targets.objects.push_back(add_unit(source, backend, in_own_language, definition));
      targets.sources.push_back(source);
    };
    if (!recipe.source.empty()) {
      const Backend* owner = backend_of_source(recipe.source);
      const std::string kind =
          fmt::format("PACELINE_{}_SOURCE", owner != nullptr ? owner->language : "HOST");
      add_source(recipe.source, has_language, kind);
      for (const fs::path& source : toolchain_->linked_sources()) {
        const Backend* only = backend_of_source(source);
        if (only == nullptr || only->name == backend)
          add_source(source, only != nullptr, "PACELINE_LINKED");
      }
    }
    if (!recipe.variant_file.empty()) {
      const std::string name = fmt::format("PACELINE_VARIANT \"{}\"", recipe.column.variant);
      add_source(recipe.variant_file, has_language, name);
      for (const std::string& flag : library_flags(recipe, &OptionalLibrary::compile_flags)) {
        text_ += fmt::format("target_compile_options({} PRIVATE {})\n", targets.objects.back(),
                             cmake_text(flag));
      }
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

  std::string line_table_flag(const fs::path& source, const std::string& backend,
                              bool in_own_language) const {
    if (source.string().starts_with(installed_folder("suites").string() + "/")) return "";
    const auto own_flag = tools_of(backend).line_table_flag;
    const bool is_host_code = !in_own_language && backend_is(backend, &Backend::has_language);
    return own_flag == nullptr || is_host_code ? toolchain_->line_table_flag()
                                               : own_flag(*toolchain_);
  }

  // The source is compiled through a file that includes it. That gives it the language of its back
  // end, and keeps the user's paths out of CMake's lists.
  std::string add_unit(const fs::path& source, const std::string& backend, bool in_own_language,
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
    const std::string_view host_extension = is_c ? ".c" : ".cpp";
    const std::string file = fmt::format(
        "units/{}{}", name, in_own_language ? find_backend(backend)->extension : host_extension);
    const std::string content =
        fmt::format("#define {}\n#include \"{}\"\n", definition, source.string());
    if (!fs::exists(tree_ / file) || read_file(tree_ / file) != content)
      write_file(tree_ / file, content);

    text_ += fmt::format("add_library({0} OBJECT {1})\ntarget_link_libraries({0} PRIVATE {2})\n",
                         name, file, library);
    if (const std::string flag = line_table_flag(source, backend, in_own_language); !flag.empty())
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
    const std::string& backend = recipe.column.backend;
    // Such a compiler's runtime shares C++'s library with the program.
    if (replaces_cxx(backend)) return "";
    if (backend_is(backend, &Backend::has_device)) return " -static-libstdc++ -static-libgcc";
    const auto has_archive = [&](const std::string& flag) {
      return !flag.starts_with("-l") || toolchain_->has_library_file("lib" + flag.substr(2) + ".a");
    };
    const bool is_static = target->prefers_static && !toolchain_->settings().sanitize &&
                           toolchain_->link_flags().empty() &&
                           std::ranges::all_of(libraries, has_archive);
    return is_static ? " -static" : "";
  }

  Strings library_flags(const Recipe& recipe,
                        std::function<Strings(Toolchain&)> OptionalLibrary::* kind) const {
    Strings flags;
    for (const OptionalLibrary& library : optional_libraries()) {
      const bool applies = library.*kind && is_chosen(library.needed_by, recipe.column);
      if (applies && !library.check(*toolchain_))
        std::ranges::copy((library.*kind)(*toolchain_), std::back_inserter(flags));
    }
    return flags;
  }

  void add_executable(const Recipe& recipe, const ProgramTargets& targets) {
    const Strings flags = library_flags(recipe, &OptionalLibrary::link_flags);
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
  const BackendTools& tools = tools_of(backend);
  const Compiler& cxx =
      (replaces_cxx(backend) ? toolchain.own_compiler(backend) : toolchain.host_compiler(backend))
          .value();
  TreeSettings settings{{cxx}};
  Strings flags = toolchain.cxx_flags();
  // Fast math is icpx's default.
  if (cxx.path.filename() == "icpx") flags.insert(flags.begin(), "-fp-model=precise");
  const bool sanitize = toolchain.settings().sanitize && is_sanitized_on_host(backend);
  if (sanitize) std::ranges::copy(host_sanitizer_flags(), std::back_inserter(flags));
  CMakeLines lines{cmake_set("CMAKE_CXX_COMPILER", cxx.path)};
  Strings link_flags = toolchain.link_flags();
  if (const auto& target = toolchain.settings().target) {
    lines.before += cmake_target_settings(*target);
    link_flags.insert(link_flags.end(), target->link_flags.begin(), target->link_flags.end());
  }
  lines.after = cmake_set("CMAKE_CXX_FLAGS", shell_line(flags)) +
                cmake_set("CMAKE_CXX_STANDARD_LIBRARIES", shell_line(link_flags));
  std::string languages = "CXX";
  if (backend_is(backend, &Backend::has_language)) {
    const std::string language(find_backend(backend)->language);
    settings.compilers.push_back(toolchain.own_compiler(backend).value());
    lines.before += cmake_set("CMAKE_" + language + "_COMPILER", settings.compilers.back().path);
    languages += " " + language;
  }
  if (tools.configure != nullptr) tools.configure(toolchain, lines);
  if (tools.gpu_architectures != nullptr && !toolchain.settings().target)
    settings.gpu_architectures = tools.gpu_architectures();
  if (const auto& cc = toolchain.cc()) {
    settings.compilers.push_back(*cc);
    Strings c_flags = toolchain.c_flags();
    if (sanitize) std::ranges::copy(host_sanitizer_flags(), std::back_inserter(c_flags));
    lines.before += cmake_set("CMAKE_C_COMPILER", cc->path);
    lines.after += "enable_language(C)\n" + cmake_set("CMAKE_C_FLAGS", shell_line(c_flags));
  }
  settings.preamble = fmt::format(
      "cmake_minimum_required(VERSION 3.25)\n{}project(benchmarks {})\n{}"
      "set(CMAKE_EXE_LINKER_FLAGS \"\")\nset(CMAKE_BUILD_TYPE \"\")\ninclude({})\n",
      lines.before, languages, lines.after,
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
