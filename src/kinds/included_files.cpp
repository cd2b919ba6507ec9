#include "kinds/included_files.hpp"

#include <set>
#include "toolchains/toolchain.hpp"

namespace paceline {

// A folder that is named by an absolute path outside the current one is the other machine's.
std::vector<fs::path> include_folders(const BuildSettings& build) {
  const std::string flags = build.cxxflags + " " + build.cflags + " " + build.cudaflags;
  const fs::path typed_in = build.folder.empty() ? fs::current_path() : build.folder;
  std::vector<fs::path> folders;
  for (const std::string& flag : anchored_flags(flags, build.folder)) {
    const fs::path folder = flag.starts_with("-I") ? flag.substr(2) : flag;
    const bool is_ours = *folder.lexically_relative(typed_in).begin() != ".." ||
                         flags.find(folder.string()) == std::string::npos;
    if (folder.is_absolute() && is_ours) folders.push_back(folder);
  }
  return folders;
}

std::string name_in_include(std::string_view line) {
  const std::size_t start = line.find_first_of("\"<");
  if (!line.starts_with('#') || !trim(line.substr(1)).starts_with("include") ||
      start == std::string::npos)
    return "";
  return std::string(line.substr(start + 1, line.find_first_of("\">", start + 1) - start - 1));
}

std::vector<fs::path> with_included_files(const fs::path& source,
                                          const std::vector<fs::path>& search_folders,
                                          const IncludedName& name_in) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  for (std::vector<fs::path> unread{source}; !unread.empty();) {
    const fs::path file = unread.back().lexically_normal();
    unread.pop_back();
    std::error_code unusable;
    if (!fs::is_regular_file(file, unusable) || !seen.insert(fs::canonical(file)).second) continue;
    files.push_back(file);
    for (const std::string& line : split(read_file(file), '\n')) {
      const std::string name = name_in(trim(line));
      if (name.empty() || name.starts_with('/')) continue;
      unread.push_back(file.parent_path() / name);
      for (const fs::path& folder : search_folders) unread.push_back(folder / name);
    }
  }
  return files;
}

}  // namespace paceline
