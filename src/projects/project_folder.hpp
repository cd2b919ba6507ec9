// One build's folder in the workdir: its lock, its sources, and when it must start afresh.
#pragma once

#include "projects/project.hpp"
#include "projects/project_tree.hpp"
#include "toolchains/compiler.hpp"

namespace paceline {

struct ProjectSource {
  fs::path root;       // the user's tree, or the repository that has `commit`
  fs::path prefix;     // from the top of the tree to {source}
  std::string commit;  // empty: the files as they are
  std::string revision;
  fs::path into;  // of a further checkout: its place, relative to {source}
};

// The revision to build of a `git` source: `rev`, or else the one that the manifest names.
std::string git_revision_of(const ManifestProject& project, const std::string& rev);

// Where the sources are. Both fetch what is not in the workdir yet.
ProjectSource locate_project(const ManifestProject& project, const std::string& rev,
                             const Workdir& workdir, const OnBuildOutput& on_output);
ProjectSource locate_checkout(const ExtraCheckout& checkout, const Workdir& workdir);

class ProjectFolder {
 public:
  // Waits for other commands that build there. With `copies`, the build gets its own sources.
  ProjectFolder(fs::path path, ProjectSource source, bool copies, const Workdir& workdir,
                const std::function<void()>& on_wait);

  const fs::path& path() const { return path_; }
  const fs::path& top() const { return top_; }  // of the sources that the build reads
  fs::path source() const { return source_.prefix.empty() ? top_ : top_ / source_.prefix; }
  fs::path build() const { return path_ / "build"; }
  fs::path install() const { return path_ / "install"; }

  // The revision of the last build, if it succeeded.
  std::optional<std::string> finished_revision() const;

  // Both are false unless the last build succeeded, and with this toolchain.
  bool was_built_for(const std::string& invocation_id, const std::string& toolchain) const;
  bool has_current_sources(const std::string& toolchain) const;

  // A file that is there if the build has compiled that language.
  fs::path mark_of(Language language) const;

  // Brings the sources up to date, and removes whatever the build tool could wrongly keep.
  // `toolchain` stands for the compilers. Returns whether the build starts from nothing.
  bool begin(const std::string& toolchain);
  void add_checkout(const ProjectSource& checkout) const;  // to a fresh copy
  void finish(const std::string& invocation_id) const;

 private:
  bool misleads_build_tool(const std::string& file, const TreeSnapshot& before,
                           const TreeSnapshot& now) const;

  fs::path path_;
  ProjectSource source_;
  bool copies_;
  const Workdir& workdir_;
  FileLock lock_;
  fs::path top_;
};

// A command that needs a build while another measures it takes the folder with the next number.
// The names are all of one length.
fs::path numbered_build_folder(const fs::path& parent, const std::string& key, int number);

int number_of_last_build(const fs::path& parent, const std::string& key);

// Removes the idle folders after `used`. Number 1 stays, so that it too is rebuilt incrementally.
void remove_spare_build_folders(const fs::path& parent, const std::string& key, int used);

// Removes the builds in `parent`, each under its lock, and returns their bytes.
std::uintmax_t remove_project_folders(const fs::path& parent);

}  // namespace paceline
