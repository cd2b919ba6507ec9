#include "net/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <memory>
#include <utility>

#include "model/error.hpp"
#include "net/download.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

constexpr std::uintmax_t entry_header_bytes = 512;
constexpr std::uintmax_t disk_block_bytes = 4096;

using ArchiveHandle = std::unique_ptr<archive, int (*)(archive*)>;

// The library converts names to the locale's encoding, and that of "C" has only ASCII.
class Utf8Names {
 public:
  Utf8Names() : before_(uselocale(utf8_)) {}
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_;
};

class Unpacker {
 public:
  Unpacker(const fs::path& folder, std::string origin)
      : folder_(fs::canonical(folder)), origin_(std::move(origin)) {
    archive_read_support_filter_all(reader_.get());
    archive_read_support_format_tar(reader_.get());
    archive_read_support_format_zip(reader_.get());
    archive_read_support_format_7zip(reader_.get());
    // Makefiles rely on the dates.
    archive_write_disk_set_options(writer_.get(), ARCHIVE_EXTRACT_TIME |
                                                      ARCHIVE_EXTRACT_SECURE_SYMLINKS |
                                                      ARCHIVE_EXTRACT_SECURE_NODOTDOT);
  }

  void unpack(const fs::path& file) {
    allowed_ = std::max(archive_allowance, most_archive_growth * fs::file_size(file));
    require(archive_read_open_filename(reader_.get(), file.c_str(), std::size_t{1} << 16), reader_);
    for (;;) {
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) break;
      if (status != ARCHIVE_WARN) require(status, reader_);
      confine(entry);
      admit(entry);
      require(archive_write_header(writer_.get(), entry), writer_);
      copy_content();
      require(archive_write_finish_entry(writer_.get()), writer_);
    }
    require(archive_write_close(writer_.get()), writer_);

    // A build would write through such a link. Only now are all the links on its way known.
    for (const auto& entry : fs::recursive_directory_iterator(folder_)) {
      if (!entry.is_symlink() || holds(entry.path().parent_path() / fs::read_symlink(entry))) {
        continue;
      }
      refuse(fmt::format("its link {} leads out of its folder",
                         entry.path().lexically_relative(folder_).string()));
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw UserError("cannot unpack {}: {}", origin_, cause);
  }

  void require(la_ssize_t status, const ArchiveHandle& handle) const {
    if (status >= ARCHIVE_OK) return;
    const char* cause = archive_error_string(handle.get());
    refuse(cause == nullptr ? "it is damaged" : cause);
  }

  bool holds(const fs::path& path) const {
    std::error_code loop;
    return lies_within(fs::weakly_canonical(path, loop), folder_);
  }

  fs::path place_of(const char* name) const {
    if (name == nullptr) refuse("the name of an entry cannot be read");
    const fs::path path = name;
    if (path.is_absolute() || std::ranges::count(path, fs::path("..")) > 0 ||
        !holds(folder_ / path)) {
      refuse(fmt::format("its entry {} leads out of its folder", name));
    }
    return folder_ / path;
  }

  void confine(archive_entry* entry) const {
    const fs::path place = place_of(archive_entry_pathname(entry));
    const mode_t kind = archive_entry_filetype(entry);
    if (const char* original = archive_entry_hardlink(entry)) {
      archive_entry_copy_hardlink(entry, place_of(original).c_str());
    } else if (kind != AE_IFREG && kind != AE_IFDIR && kind != AE_IFLNK) {
      refuse(fmt::format("its entry {} is no file, folder or link", archive_entry_pathname(entry)));
    }
    archive_entry_copy_pathname(entry, place.c_str());
    // So that it can be built in and removed.
    const mode_t own = kind == AE_IFDIR ? 0700 : 0600;
    archive_entry_set_perm(entry, (archive_entry_perm(entry) & 0777) | own);
  }

  // Before anything of it is written. Even an empty file takes room, and so do folders on its path.
  void admit(archive_entry* entry) {
    const fs::path place = archive_entry_pathname(entry);
    for (fs::path made = place; !fs::exists(fs::symlink_status(made)); made = made.parent_path())
      disk_overhead_ += disk_block_bytes;
    if (++entries_ > most_archive_entries)
      refuse(fmt::format("it has over {} entries; split it", most_archive_entries));
    bytes_ += entry_header_bytes + std::exchange(entry_bytes_, 0);
    grow_entry_to(std::max<la_int64_t>(archive_entry_size(entry), 0));
  }

  // A zip file need not tell an entry's size beforehand, nor truly.
  void grow_entry_to(std::uintmax_t size) {
    entry_bytes_ = std::max(entry_bytes_, size);
    if (bytes_ + entry_bytes_ > allowed_) {
      refuse(fmt::format(
          "it grows past the limit of {} MiB ({} times its size, or {} MiB if that is more); "
          "if you trust it, unpack it in a build step",
          allowed_ >> 20, most_archive_growth, archive_allowance >> 20));
    }
    if (bytes_ + entry_bytes_ + disk_overhead_ > usable_) refuse(beyond_usable_space(usable_));
  }

  void copy_content() {
    for (;;) {
      throw_if_interrupted();
      const void* block = nullptr;
      std::size_t size = 0;
      la_int64_t offset = 0;
      const int status = archive_read_data_block(reader_.get(), &block, &size, &offset);
      if (status == ARCHIVE_EOF) return;
      require(status, reader_);
      grow_entry_to(offset + size);
      if (size > 0) require(archive_write_data_block(writer_.get(), block, size, offset), writer_);
    }
  }

  fs::path folder_;
  std::string origin_;
  std::uintmax_t usable_ = usable_space(folder_);
  std::uintmax_t allowed_ = 0;
  std::uintmax_t entries_ = 0;
  std::uintmax_t bytes_ = 0;  // of the entries before the current one
  std::uintmax_t entry_bytes_ = 0;
  std::uintmax_t disk_overhead_ = 0;
  ArchiveHandle reader_{archive_read_new(), archive_read_free};
  ArchiveHandle writer_{archive_write_disk_new(), archive_write_free};
};

}  // namespace

void unpack_archive(const fs::path& file, const fs::path& folder, const std::string& origin) {
  const Utf8Names names;
  fs::create_directories(folder);
  Unpacker(folder, origin).unpack(file);
}

}  // namespace paceline
