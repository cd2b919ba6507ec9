#include "kinds/included_files.hpp"

#include <algorithm>

#include "toolchains/backends.hpp"
#include "toolchains/flags.hpp"

namespace paceline {
namespace {

// Of #include and of Futhark's import, whatever conditions stand around them.
Strings included_names(const fs::path& source) {
  Strings names;
  for (const std::string& whole : split(read_file(source), '\n')) {
    const std::string_view line = trim(whole);
    const bool is_include = line.starts_with('#') && trim(line.substr(1)).starts_with("include");
    const bool is_import =
        source.extension() == ".fut" && line.find("import ") != std::string::npos;
    const std::size_t start = line.find_first_of("\"<");
    if ((!is_include && !is_import) || start == std::string::npos) continue;
    const std::string name(
        line.substr(start + 1, line.find_first_of("\">", start + 1) - start - 1));
    names.push_back(is_import ? name + ".fut" : name);
  }
  return names;
}

}  // namespace

fs::path folder_of(const Operand& operand) {
  return operand.path.empty() ? fs::current_path() : operand.path.parent_path();
}

// A folder that is named by an absolute path outside the current one is the other machine's.
std::vector<fs::path> include_folders(const BuildSettings& build) {
  const std::string flags = build.cxxflags + " " + build.cflags + " " + build.cudaflags;
  std::vector<fs::path> folders;
  for (const std::string& flag : anchored_flags(flags, build.folder)) {
    const fs::path folder = flag.starts_with("-I") ? flag.substr(2) : flag;
    const bool is_ours = *folder.lexically_relative(fs::current_path()).begin() != ".." ||
                         flags.find(folder.string()) == std::string::npos;
    if (folder.is_absolute() && is_ours) folders.push_back(folder);
  }
  return folders;
}

std::vector<fs::path> with_included_files(const fs::path& source,
                                          const std::vector<fs::path>& search_folders) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (std::vector<fs::path> unread{source}; !unread.empty();) {
    const fs::path file = unread.back().lexically_normal();
    unread.pop_back();
    std::error_code unusable;
    if (!fs::is_regular_file(file, unusable) || !seen.insert(fs::canonical(file)).second) continue;
    files.push_back(file);
    for (const std::string& name : included_names(file)) {
      if (name.starts_with('/')) continue;
      unread.push_back(file.parent_path() / name);
      for (const fs::path& folder : search_folders) unread.push_back(folder / name);
    }
  }
  return files;
}

std::vector<fs::path> source_files_of(const Operand& operand, const BuildSettings& build) {
  if (operand.kind == Operand::Kind::futhark) return with_included_files(operand.path, {});
  if (operand.kind != Operand::Kind::source) return {};
  const std::vector<fs::path> folders = include_folders(build);
  std::vector<fs::path> files = with_included_files(operand.path, folders);
  for (const VariantFile& variant : variants_beside(operand.path, backend_names()))
    std::ranges::copy(with_included_files(variant.file, folders), std::back_inserter(files));
  return files;
}

}  // namespace paceline
