#include "pipeline/execute/mirror.hpp"

#include <algorithm>

#include "kinds/included_files.hpp"
#include "model/error.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/git.hpp"
#include "remote/uploads.hpp"

namespace paceline {
namespace {

constexpr std::uintmax_t most_mirrored_bytes = std::uintmax_t{2} << 30;
constexpr std::size_t most_mirrored_files = 200'000;

bool is_file_here(const fs::path& file) {
  std::error_code unusable;
  return fs::is_regular_file(file, unusable);
}

// Those with a relative path, and what they include.
std::vector<fs::path> files_in_flags(const std::string& flags, const fs::path& typed_in,
                                     const std::vector<fs::path>& folders) {
  std::vector<fs::path> files;
  for (const std::string& word : shell_words(flags)) {
    if (!word.starts_with('/')) {
      std::ranges::copy(with_included_files(typed_in / word, folders), std::back_inserter(files));
    }
  }
  return files;
}

}  // namespace

Mirror::Mirror(const RemoteMachine& remote, const std::string& purpose, fs::path typed_in,
               fs::path workdir)
    : typed_in_(std::move(typed_in)),
      workdir_(std::move(workdir)),
      folder_(remote.own_folder() / "files" /
              remote.numbered(name_for_own(typed_in_.string() + purpose))) {}

fs::path Mirror::place_of(const fs::path& file) const {
  const fs::path place = folder_ / (typed_in_ / file).lexically_normal().relative_path();
  return place.has_filename() ? place : place.parent_path();
}

// Where the place leads, if one of the folders above it is a link that is copied too.
std::optional<fs::path> Mirror::place_past_link(const fs::path& place) const {
  for (fs::path above = place.parent_path(); above > folder_; above = above.parent_path()) {
    const auto link = uploads_.find(above);
    if (link == uploads_.end() || !fs::is_symlink(link->second)) continue;
    const fs::path target = link->second.parent_path() / fs::read_symlink(link->second);
    return place_of(target / place.lexically_relative(above));
  }
  return std::nullopt;
}

Uploads Mirror::uploads() const {
  constexpr int most_links = 40;  // as in Linux
  Uploads uploads;
  for (const auto& [named, file] : uploads_) {
    fs::path place = named;
    for (int links = 0; links < most_links; ++links) {
      const std::optional<fs::path> further = place_past_link(place);
      if (!further) break;
      place = *further;
    }
    uploads.emplace(place, file);
  }
  return uploads;
}

void Mirror::add_file(const fs::path& file) {
  if (!is_file_here(file) || !uploads_.emplace(place_of(file), fs::canonical(file)).second) return;
  bytes_ += fs::file_size(file);
  if (bytes_ <= most_mirrored_bytes && uploads_.size() <= most_mirrored_files) return;
  throw UserError(
      "with {}, there are over 2 GiB or {} files to copy; have git ignore what is not needed, or "
      "add --build-here",
      file.string(), most_mirrored_files);
}

void Mirror::add_entry(const fs::path& entry) {
  const bool is_relative_link = fs::is_symlink(entry) && fs::read_symlink(entry).is_relative();
  if (is_relative_link ||
      (!fs::is_symlink(entry) && fs::is_directory(entry) && fs::is_empty(entry))) {
    uploads_.emplace(place_of(entry), entry);
  } else {
    add_file(entry);
  }
}

void Mirror::add_folder(const fs::path& folder, bool with_hidden) {
  for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
    const bool is_hidden = !with_hidden && entry->path().filename().string().starts_with('.');
    if (is_hidden || entry->path() == workdir_) {
      entry.disable_recursion_pending();
    } else {
      add_entry(entry->path());
    }
  }
}

void Mirror::add_project(const fs::path& folder, bool with_history) {
  const std::optional<fs::path> top = work_tree_of(folder);
  if (!top || run_git(folder, {"check-ignore", "--quiet", "."}).exit.ok()) {
    add_folder(folder, false);
    return;
  }
  if (with_history && fs::is_directory(*top / ".git")) add_folder(*top / ".git", true);
  const Strings listing{"ls-files", "-z", "--cached", "--others", "--exclude-standard"};
  for (const std::string& name :
       git_records(require_git(*top, listing, "list the files to copy"))) {
    const fs::path entry = *top / name;
    if (fs::is_directory(fs::symlink_status(entry))) {
      add_folder(entry, false);  // a submodule
    } else {
      add_entry(entry);
    }
  }
}

void Mirror::add_named_files(const std::string& text, const fs::path& directory) {
  std::string words = text;
  const auto is_divider = [](char letter) {
    return std::string_view("<>|;&=,'\"\t\n()").find(letter) != std::string_view::npos;
  };
  std::ranges::replace_if(words, is_divider, ' ');
  Strings names = split(words, ' ');
  names.insert(names.end(), {text, text.substr(text.find('=') + 1)});
  for (const std::string& name : names) {
    if (!name.empty() && !name.starts_with('/')) add_file(typed_in_ / directory / name);
  }
}

void Mirror::add_request(Request& request, bool with_history) {
  const fs::path& current = typed_in_;
  const std::vector<fs::path> folders = include_folders(request.build);
  Strings texts = request.params;
  for (const Operand& operand : operands_before_checkout(request, workdir_)) {
    const Kind& kind = *operand.kind;
    if (kind.traits.is_built_in) continue;
    const bool is_added_suite = operand.folder == Workdir::added_suites_in(workdir_);
    if ((with_history || kind.traits.needs_whole_folder) && !is_added_suite)
      add_project(operand.folder, with_history);
    for (const fs::path& file : kind.source_files(operand, request)) add_file(file);
    for (const fs::path& file : kind.data_files(operand, request)) add_file(file);
    if (operand.path.empty()) texts.push_back(operand.text);  // a command may name files
    if (!operand.path.empty() && operand.text.starts_with('/'))
      std::ranges::replace(request.whats, operand.text, place_of(operand.text).string());
  }

  BuildSettings& build = request.build;
  for (std::string* flags : {&build.cxxflags, &build.cflags, &build.cudaflags, &build.link}) {
    if (current != current.root_path()) *flags = replace_all(*flags, current.string() + "/", "./");
    for (const fs::path& file : files_in_flags(*flags, current, folders)) add_file(file);
  }
  texts.insert(texts.end(), request.program_arguments.begin(), request.program_arguments.end());
  texts.push_back(request.prepare);
  for (const std::string& text : texts) add_named_files(text, current);
}

}  // namespace paceline
