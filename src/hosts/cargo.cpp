#include "hosts/cargo.hpp"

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
fs::path ledger_of(const Site& site) {
  return site.own_folder() / "shipped";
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
Inventory take_inventory(const Cargo& cargo, const Site& site, const Strings& exact) {
  std::string sums;
  for (const auto& [there, here] : cargo) {
    if (fs::is_regular_file(fs::symlink_status(here)))
      sums += fmt::format("{}  {}\n", sha256_of_file(here), there.string());
  }
  std::string script =
      "cat >sums.$$; sha256sum -c sums.$$ 2>/dev/null | sed -n 's/: OK$//p'; echo; ";
  if (!exact.empty()) script += "find " + shell_line(exact) + " -type f -o -type l 2>/dev/null; ";
  const Strings lines = site.shell->require(
      {in_folder(site.own_folder(), script + "rm sums.$$"), sums}, "compare files");

  const auto gap = std::ranges::find(lines, "");
  Inventory inventory{{lines.begin(), gap}};
  for (const std::string& name : std::span(gap, lines.end())) {
    const auto holds_it = [&](const std::string& folder) { return name.starts_with(folder + "/"); };
    if (std::ranges::any_of(exact, holds_it) && !cargo.contains(name))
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
    const mode_t other_type = fs::is_symlink(status) ? AE_IFLNK : AE_IFDIR;
    archive_entry_set_filetype(entry.get(), is_file ? AE_IFREG : other_type);
    archive_entry_set_perm(entry.get(), static_cast<mode_t>(status.permissions() & fs::perms::all));
    if (is_file) archive_entry_set_size(entry.get(), static_cast<la_int64_t>(fs::file_size(file)));
    if (fs::is_symlink(status))
      archive_entry_copy_symlink(entry.get(), fs::read_symlink(file).c_str());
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

}  // namespace

void ship_cargo(const Cargo& cargo, const Site& site, const Strings& exact) {
  if (cargo.empty()) return;
  const auto [unchanged, strays] = take_inventory(cargo, site, exact);
  if (!strays.empty()) site.shell->require({"xargs -0 rm -f", strays}, "remove files");
  if (unchanged.size() == cargo.size()) return;
  const ScratchFolder scratch;
  const fs::path packed = scratch.path() / "cargo.tar";
  TarWriter tar(packed);
  std::string script;
  for (const auto& [there, here] : cargo) {
    if (unchanged.contains(there)) continue;
    const fs::path name = there.lexically_relative(site.root);
    tar.add(name, here);
    if (*name.begin() != site.own_folder().filename())
      script += fmt::format("echo {} >>{}\n", shell_line({name}), shell_line({ledger_of(site)}));
  }
  tar.close();
  // Files get the time of their arrival, since the two clocks may differ.
  site.shell->require({.script = in_folder(site.root, script + "tar -xmf -"), .input_file = packed},
                      "copy files");
}

std::uintmax_t remove_shipped(const std::string& place, const Site& site) {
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
                  shell_line({site.own_folder()}), shell_line({ledger_of(site)}));
  const Strings lines = site.shell->require({in_folder(site.root, settings + script)}, "clean");
  return 1024 * std::stoull(lines.at(0));
}

}  // namespace paceline
