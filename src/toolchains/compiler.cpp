#include "toolchains/compiler.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "process/child.hpp"
#include "remote/libraries.hpp"

namespace paceline {
namespace {

std::string tool_answer(const Strings& argv) {
  return run_tool({.argv = argv, .environment = {{"LC_ALL", "C"}}}, after_seconds(60)).output;
}

}  // namespace

std::optional<fs::path> compiler_program(const Compiler& compiler, const std::string& name) {
  return find_program(std::string(trim(tool_answer({compiler.path, "-print-prog-name=" + name}))));
}

Compiler identify_compiler(const std::string& name, const fs::path& folder, Language language) {
  const bool is_c = language == Language::c;
  const std::string wanted = name.empty() ? variable_or("CXX", "c++") : name;
  const std::optional<fs::path> path = find_program(wanted, folder);
  if (!path) {
    throw UserError("there is no compiler \"{}\"; install one, or name another with --{}", wanted,
                    is_c ? "cc" : "cxx");
  }

  const std::string about = tool_answer({*path, "--version"});
  if (trim(about).empty())
    throw UserError("{} is no {} compiler: --version says nothing", wanted, is_c ? "C" : "C++");
  Compiler compiler{.path = *path,
                    .version = split(trim(about), '\n').front(),
                    .own_files = {*path},
                    .is_clang = has_text(about, "clang") || has_text(about, "InstalledDir")};
  const Strings parts = compiler.is_clang ? Strings{"clang", "ld"}
                                          : Strings{is_c ? "cc1" : "cc1plus", "lto1", "as", "ld"};
  for (const std::string& part : parts) {
    if (const auto file = compiler_program(compiler, part)) compiler.own_files.push_back(*file);
  }
  if (compiler.is_clang) {
    // Most of clang is in its libraries.
    const fs::path real = compiler_program(compiler, "clang").value_or(*path);  // behind a wrapper
    std::ranges::copy(libraries_of(real, {}).files, std::back_inserter(compiler.own_files));
  }
  return compiler;
}

std::optional<Compiler> find_nvcc(const fs::path& folder) {
  std::optional<fs::path> path = find_program(variable_or("CUDACXX", "nvcc"), folder);
  if (!path) path = find_program(variable_or("CUDA_HOME", "/usr/local/cuda") + "/bin/nvcc", folder);
  if (!path) return std::nullopt;

  const fs::path bin = fs::canonical(*path).parent_path();
  Compiler nvcc{.path = *path,
                .version = "nvcc",
                .own_files = {*path, bin / "ptxas", bin / "cudafe++", bin / "../nvvm/bin/cicc"}};
  for (const std::string& line : split(tool_answer({*path, "--version"}), '\n')) {
    if (has_text(line, "release")) nvcc.version += " " + line.substr(line.rfind('V') + 1);
  }
  return nvcc;
}

}  // namespace paceline
