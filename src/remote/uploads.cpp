#include "remote/uploads.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <span>

#include "model/error.hpp"
#include "net/download.hpp"

namespace paceline {
namespace {

// The files outside paceline's own folder, one a line. Others may keep files beside them.
fs::path upload_list_of(const RemoteMachine& remote) {
  return remote.own_folder() / "shipped";
}

std::string in_folder(const fs::path& folder, const std::string& script) {
  return fmt::format("mkdir -p {0} && cd {0} || exit\n{1}", shell_line({folder}), script);
}

struct Inventory {
  std::set<fs::path> unchanged;
  std::string strays;  // each ends in NUL
};

// In one call, since each costs a login. A name that sha256sum would escape gets no answer, and so
// is always copied.
Inventory take_inventory(const Uploads& uploads, const RemoteMachine& remote,
                         const Strings& exact) {
  std::string sums;
  for (const auto& [there, here] : uploads) {
    if (fs::is_regular_file(fs::symlink_status(here)))
      sums += fmt::format("{}  {}\n", sha256_of_file(here), there.string());
  }
  std::string script =
      "cat >sums.$$; sha256sum -c sums.$$ 2>/dev/null | sed -n 's/: OK$//p'; echo; ";
  if (!exact.empty()) script += "find " + shell_line(exact) + " -type f -o -type l 2>/dev/null; ";
  const Strings lines = remote.shell->require(
      {in_folder(remote.own_folder(), script + "rm sums.$$"), sums}, "compare files");

  const auto gap = std::ranges::find(lines, "");
  Inventory inventory{{lines.begin(), gap}};
  for (const std::string& name : std::span(gap, lines.end())) {
    const auto holds_it = [&](const std::string& folder) { return name.starts_with(folder + "/"); };
    if (std::ranges::any_of(exact, holds_it) && !uploads.contains(name))
      inventory.strays += name + '\0';
  }
  return inventory;
}

class TarWriter {
 public:
  explicit TarWriter(const fs::path& file) {
    archive_write_set_format_gnutar(archive_.get());
    check(archive_write_open_filename(archive_.get(), file.c_str()));
  }

  void add(const fs::path& name, const fs::path& file) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              archive_entry_free);
    const fs::file_status status = fs::symlink_status(file);
    const bool is_file = fs::is_regular_file(status);
    archive_entry_copy_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), is_file ? AE_IFREG : AE_IFLNK);
    archive_entry_set_perm(entry.get(), static_cast<mode_t>(status.permissions() & fs::perms::all));
    if (is_file) archive_entry_set_size(entry.get(), static_cast<la_int64_t>(fs::file_size(file)));
    if (!is_file) archive_entry_copy_symlink(entry.get(), fs::read_symlink(file).c_str());
    check(archive_write_header(archive_.get(), entry.get()));
    if (!is_file) return;
    std::ifstream stream(file, std::ios::binary);
    std::string block(std::size_t{256} << 10, '\0');
    while (stream.read(block.data(), std::ssize(block)).gcount() > 0)
      check(archive_write_data(archive_.get(), block.data(), stream.gcount()));
  }

  void close() { check(archive_write_close(archive_.get())); }

 private:
  void check(la_ssize_t outcome) const {
    if (outcome >= ARCHIVE_WARN) return;
    throw UserError("cannot pack the files to copy: {}; set TMPDIR",
                    archive_error_string(archive_.get()));
  }

  std::unique_ptr<archive, decltype(&archive_write_free)> archive_{archive_write_new(),
                                                                   archive_write_free};
};

// Files are unpacked aside and then renamed, so that another command never meets a part of one.
// They get the time of their arrival, since the two clocks may differ.
constexpr const char* unpacking_script = R"sh(
mkdir -p arriving.$$ && cd arriving.$$ || exit
trap 'cd .. && rm -rf arriving.$$' EXIT
said=$(tar -xmf - 2>&1) || { printf '%s\n' "$said" | head -n 1 >&2; exit 1; }
sh -e placing)sh";

// place_folder FOLDER, and place BATCH FOLDER NAME... Each replaces what is of the other kind.
constexpr const char* placing_functions = R"sh(place_folder() {
  rm -f "$1" 2>/dev/null || :
  mkdir -p "$1"
}
place() {
  cd "$1"; to=$2; shift 2
  [ -d "$to" ] || mkdir -p "$to"
  for name; do [ ! -d "$to/$name" ] || rm -rf "$to/$name"; done
  mv -f -- "$@" "$to"
  cd ..
}
)sh";

constexpr std::size_t most_files_in_batch = 200;

// What one `mv` takes into one folder.
struct Batch {
  fs::path folder;
  Strings names;
};

// Returns the script that moves them into their places.
std::string pack_in_batches(const Uploads& uploads, const RemoteMachine& remote, TarWriter& tar) {
  std::string script = placing_functions;
  std::vector<Batch> batches;
  for (const auto& [there, here] : uploads) {
    const fs::path name = there.lexically_relative(remote.root);
    if (*name.begin() != remote.own_folder().filename()) {
      script +=
          fmt::format("echo {} >>{}\n", shell_line({name}), shell_line({upload_list_of(remote)}));
    }
    if (fs::is_directory(fs::symlink_status(here))) {
      script += shell_line({"place_folder", there}) + "\n";
      continue;
    }
    if (batches.empty() || batches.back().folder != there.parent_path() ||
        batches.back().names.size() == most_files_in_batch) {
      batches.push_back({there.parent_path()});
    }
    batches.back().names.push_back(there.filename());
    tar.add(std::to_string(batches.size() - 1) / there.filename(), here);
  }
  for (std::size_t index = 0; index < batches.size(); ++index) {
    script += fmt::format("place ./{} {} {}\n", index, shell_line({batches[index].folder}),
                          shell_line(batches[index].names));
  }
  return script;
}

}  // namespace

void upload_files(const Uploads& uploads, const RemoteMachine& remote, const Strings& exact) {
  if (uploads.empty()) return;
  const Inventory inventory = take_inventory(uploads, remote, exact);
  if (!inventory.strays.empty())
    remote.shell->require({"xargs -0 rm -f", inventory.strays}, "remove files");
  Uploads changed = uploads;
  for (const fs::path& there : inventory.unchanged) changed.erase(there);
  if (changed.empty()) return;

  const ScratchFolder scratch;
  const fs::path packed = scratch.path() / "uploads.tar";
  TarWriter tar(packed);
  const fs::path placing = scratch.path() / "placing";
  write_file(placing, pack_in_batches(changed, remote, tar));
  tar.add(placing.filename(), placing);
  tar.close();
  remote.shell->require(
      {.script = in_folder(remote.own_folder(), unpacking_script), .input_file = packed},
      "copy files");
}

std::uintmax_t remove_shipped(const std::string& place, const RemoteMachine& remote) {
  constexpr const char* script = R"sh(
kibibytes=0
count() { [ -e "$1" ] && kibibytes=$((kibibytes + $(du -sk "$1" | cut -f 1))); }
[ ! -f "$ledger" ] || while IFS= read -r file; do
  case $file in "$place"*) count "$file" && rm -f "$file" && rmdir -p "${file%/*}" 2>/dev/null ;; esac
done <"$ledger"
[ -n "$place" ] || { count "$own"; rm -rf "$own" || exit; }
echo $kibibytes)sh";
  const std::string settings =
      fmt::format("place={} own={} ledger={}", shell_line({place.empty() ? "" : place + "/"}),
                  shell_line({remote.own_folder()}), shell_line({upload_list_of(remote)}));
  const Strings lines = remote.shell->require({in_folder(remote.root, settings + script)}, "clean");
  return 1024 * std::stoull(lines.at(0));
}

}  // namespace paceline
