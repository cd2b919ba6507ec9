#include "toolchains/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/error.hpp"
#include "process/child.hpp"
#include "remote/uploads.hpp"

namespace paceline {
namespace {

std::string tool_answer(const Strings& argv) {
  return run_tool({.argv = argv, .environment = {{"LC_ALL", "C"}}}, after_seconds(60)).output;
}

// The first that is part of a C++ compiler's name counts.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> c_compiler_names{
    {{"clang++", "clang"},
     {"g++", "gcc"},
     {"nvc++", "nvc"},
     {"c++", "cc"},
     {"icpx", "icx"},
     {"icpc", "icc"},
     {"dpcpp", "icx"},
     {"mpicxx", "mpicc"},
     {"hipcc", "hipcc"},
     {"FCC", "fcc"},
     {"CC", "cc"}}};

// Each is the start of a name, after -f, -fno-, -W, -Wno-, -Werror= or -Wno-error=.
constexpr std::string_view cxx_only_features =
    "rtti permissive coroutines concepts modules char8_t threadsafe-statics use-cxa-atexit "
    "visibility-inlines-hidden sized-deallocation aligned-new aligned-allocation template- "
    "constexpr- elide-constructors implicit-templates implicit-inline-templates access-control "
    "operator-names strict-enums strict-vtable-pointers enforce-eh-specs new- contracts sycl";
constexpr std::string_view cxx_only_warnings =
    "effc++ non-virtual-dtor overloaded-virtual old-style-cast reorder ctor-dtor-privacy noexcept "
    "suggest-override useless-cast zero-as-null-pointer-constant sign-promo deprecated-copy "
    "class-memaccess invalid-offsetof register extra-semi delete- catch-value strict-null-sentinel "
    "pessimizing-move redundant-move range-loop mismatched-tags literal-suffix volatile";

bool is_cxx_only_flag(const std::string& flag) {
  if (flag.starts_with("-std=") || flag.starts_with("--std="))
    return flag.find("++") != std::string::npos;
  if (flag.starts_with("-stdlib") || flag == "-nostdinc++") return true;
  if (!flag.starts_with("-f") && !flag.starts_with("-W")) return false;
  std::string_view name = std::string_view(flag).substr(2);
  for (const std::string_view prefix : {"no-", "error="}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return std::ranges::any_of(split(flag[1] == 'f' ? cxx_only_features : cxx_only_warnings, ' '),
                             [&](const std::string& start) { return name.starts_with(start); });
}

std::optional<fs::path> c_compiler_by_name(const fs::path& cxx) {
  std::string name = cxx.filename();
  for (const auto& [of_cxx, of_c] : c_compiler_names) {
    const std::size_t at = name.rfind(of_cxx);
    if (at != std::string::npos)
      return find_program(cxx.parent_path() / name.replace(at, of_cxx.size(), of_c));
  }
  return std::nullopt;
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

// Any other complaint, as about a wrong flag, is left to the build, which shows it in full.
bool nvcc_accepts(const Compiler& nvcc, const fs::path& cxx, const Strings& cuda_flags) {
  Command command{{nvcc.path, "-ccbin", cxx, "-E", "-x", "cu", "/dev/null", "-o", "/dev/null"},
                  {{"LC_ALL", "C"}}};
  std::ranges::copy_if(cuda_flags, std::back_inserter(command.argv), [](const std::string& flag) {
    return flag.ends_with("-allow-unsupported-compiler");
  });
  const Finished tried = run_tool(command, after_seconds(60));
  return tried.exit.ok() || !has_text(lower_case(tried.errors), "unsupported");
}

std::vector<fs::path> installed_cxx_compilers() {
  constexpr int oldest = 12;  // with C++20's library
  constexpr int newest = 40;
  std::vector<fs::path> found;
  const auto look_for = [&](const std::string& name) {
    for (const std::string& folder : split(variable_or("PATH", ""), ':')) {
      if (!folder.starts_with('/')) continue;
      if (const auto program = find_program(fs::path(folder) / name)) found.push_back(*program);
    }
  };
  for (const std::string family : {"g++", "clang++"}) {
    look_for(family);
    for (int version = newest; version >= oldest; --version)
      look_for(fmt::format("{}-{}", family, version));
  }
  return found;
}

// A link, such as c++, is followed only if its own name leads nowhere: ccache goes by that name.
std::optional<fs::path> matching_c_compiler(const fs::path& cxx) {
  const fs::path path = find_program(cxx).value_or(cxx);
  if (auto beside = c_compiler_by_name(path)) return beside;
  return c_compiler_by_name(fs::weakly_canonical(path));
}

std::string no_c_compiler_message(const std::string& cxx) {
  return fmt::format("there is C to compile, and no C compiler goes with {}; name one with --cc",
                     cxx);
}

std::string c_flags_for(const std::string& cflags, const std::string& cxxflags) {
  if (!cflags.empty()) return cflags;
  const Strings words = shell_words(cxxflags);
  Strings kept;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool includes_cxx =
        words[i] == "-include" && i + 1 < words.size() && !words[i + 1].ends_with(".h");
    if (includes_cxx) {
      ++i;
    } else if (!is_cxx_only_flag(words[i])) {
      kept.push_back(words[i]);
    }
  }
  return kept == words ? cxxflags : shell_line(kept);
}

}  // namespace paceline
