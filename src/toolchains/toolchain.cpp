#include "toolchains/toolchain.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "process/child.hpp"
#include "toolchains/backends.hpp"

namespace paceline {
namespace {

#ifdef __aarch64__
constexpr const char* native_architecture = "-mcpu=native";
#else
constexpr const char* native_architecture = "-march=native";
#endif

void append_flags(Strings& flags, const Strings& more) {
  flags.insert(flags.end(), more.begin(), more.end());
}

bool is_source_file(const fs::path& word) {
  const std::string extension = word.extension();
  return word.is_absolute() &&
         (extension == ".c" || std::ranges::count(source_extensions(), extension) > 0);
}

}  // namespace

Toolchain::Toolchain(const BuildSettings& settings)
    : settings_(settings),
      cxx_(identify_compiler(settings.cxx, settings.folder)),
      cxx_flags_{"-std=c++20", "-O3"},
      cuda_flags_{"-O3"} {
  sycl_environment(settings);  // refuses a bad option before anything is built
  const Strings own_cxx = anchored_flags(settings.cxxflags, settings.folder);
  const Strings own_cuda = anchored_flags(settings.cudaflags, settings.folder);
  const Target target = settings.target.value_or(Target{.flags = {native_architecture}});
  append_flags(cxx_flags_, target.flags);
  append_flags(cxx_flags_, own_cxx);
  append_flags(cuda_flags_, preprocessor_flags(own_cxx));
  append_flags(cuda_flags_, own_cuda);

  for (const std::string& word : with_run_paths(anchored_flags(settings.link, settings.folder))) {
    if (is_source_file(word)) {
      linked_sources_.emplace_back(word);
    } else {
      link_flags_.push_back(word);
    }
  }
  if (std::ranges::count(linked_sources_, fs::path(".c"), &fs::path::extension) == 0) return;
  const std::string cc =
      settings.cc.empty() ? matching_c_compiler(cxx_.path).value_or("").string() : settings.cc;
  if (cc.empty()) throw UserError("--link: {}", no_c_compiler_message(cxx_.path));
  cc_ = identify_compiler(cc, settings.folder, Language::c);
  append_flags(c_flags_, target.flags);
  append_flags(c_flags_,
               anchored_flags(c_flags_for(settings.cflags, settings.cxxflags), settings.folder));
}

const std::optional<Compiler>& Toolchain::own_compiler(std::string_view backend) {
  const std::string name(backend);
  if (own_compilers_.contains(name)) return own_compilers_.at(name);
  const auto find = tools_of(backend).find_compiler;
  return own_compilers_[name] = find == nullptr ? std::nullopt : find(settings_);
}

const std::optional<Compiler>& Toolchain::host_compiler(std::string_view backend) {
  const std::string name(backend);
  if (host_compilers_.contains(name)) return host_compilers_.at(name);
  const auto find = tools_of(backend).find_host_compiler;
  return host_compilers_[name] = find == nullptr ? cxx_ : find(*this);
}

std::string Toolchain::line_table_flag() const {
  return settings_.sanitize || sets_debug_level(cxx_flags_) ? "" : "-g1";
}

// Only the flags of the search are given, so that a mistake in others shows where it is built.
Finished Toolchain::preprocess(const std::string& text) const {
  Command command{
      .argv = {"sh", "-c", R"(printf '%s\n' "$0" | "$@")", text, cxx_.path, "-E", "-xc++", "-"},
      .directory = settings_.folder};
  if (settings_.target) append_flags(command.argv, settings_.target->flags);
  append_flags(command.argv, preprocessor_flags(cxx_flags_));
  return run_tool(command);
}

bool Toolchain::has_header(const std::string& header) {
  if (headers_.contains(header)) return headers_.at(header);
  return headers_[header] =
             preprocess("#if !__has_include(<" + header + ">)\n#error\n#endif").exit.ok();
}

// The preprocessor marks the start of a file with: # 1 "PATH"
std::optional<fs::path> Toolchain::find_header(const std::string& header) {
  if (header_paths_.contains(header)) return header_paths_.at(header);
  std::optional<fs::path>& path = header_paths_[header];
  for (const std::string& line : split(preprocess("#include <" + header + ">").output, '\n')) {
    const Strings parts = split(line, '"');
    if (line.starts_with("# 1 ") && parts.size() > 1 && parts[1].ends_with("/" + header))
      return path = parts[1];
  }
  return path;
}

bool Toolchain::has_library_file(const std::string& name) const {
  const Command compiler =
      Command{.argv = {cxx_.path}, .directory = settings_.folder}.with(cxx_flags_);
  return run_tool(compiler.with({"-print-file-name=" + name})).output.starts_with('/');
}

Settings Toolchain::summary() const {
  Settings summary{{"cxx", cxx_.version}, {"cxxflags", shell_line(cxx_flags_)}};
  Strings linked = link_flags_;
  linked.insert(linked.end(), linked_sources_.begin(), linked_sources_.end());
  if (!linked.empty()) summary["link"] = shell_line(linked);
  if (settings_.sanitize) summary["sanitize"] = shell_line(host_sanitizer_flags());
  if (cc_) summary.insert({{"cc", cc_->version}, {"cflags", shell_line(c_flags_)}});
  for (const auto& [backend, compiler] : own_compilers_) {
    const auto add = tools_of(backend).add_to_summary;
    if (compiler && add != nullptr) add(*this, *compiler, summary);
  }
  for (const auto& [backend, compiler] : host_compilers_) {
    if (compiler && compiler->path != cxx_.path) summary[backend + "_cxx"] = compiler->version;
  }
  return summary;
}

}  // namespace paceline
