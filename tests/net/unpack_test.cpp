#include "net/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>

#include "model/error.hpp"
#include "support/temp_dir.hpp"

namespace paceline::test {
namespace {

using testing::HasSubstr;

struct Packed {
  enum Kind { file, program, symlink, hardlink, pipe };

  std::string name;
  Kind kind = file;
  std::string text = "packed";  // or a link's target
};

class Unpacking : public testing::Test {
 protected:
  void pack(const std::vector<Packed>& entries, const char* format = "ustar") const {
    archive* writer = archive_write_new();
    archive_write_set_format_by_name(writer, format);
    archive_write_open_filename(writer, packed.c_str());
    for (const auto& [name, kind, text] : entries) {
      const bool has_content = kind == Packed::file || kind == Packed::program;
      archive_entry* entry = archive_entry_new();
      archive_entry_set_pathname(entry, name.c_str());
      archive_entry_set_mode(entry, AE_IFREG | (kind == Packed::program ? 04755 : 0644));
      if (kind == Packed::pipe) archive_entry_set_filetype(entry, AE_IFIFO);
      if (kind == Packed::symlink) archive_entry_set_filetype(entry, AE_IFLNK);
      if (kind == Packed::symlink) archive_entry_set_symlink(entry, text.c_str());
      if (kind == Packed::hardlink) archive_entry_set_hardlink(entry, text.c_str());
      archive_entry_set_size(entry, has_content ? std::ssize(text) : 0);
      EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK) << name;
      if (has_content) archive_write_data(writer, text.data(), text.size());
      archive_entry_free(entry);
    }
    archive_write_free(writer);
  }

  // Sparse files, which cost a test neither time nor room.
  void pack_zeros(int files, std::uintmax_t size) const {
    const std::string zeros(1 << 20, '\0');
    archive* writer = archive_write_new();
    archive_write_set_format_pax(writer);
    archive_write_open_filename(writer, packed.c_str());
    for (int i = 0; i < files; ++i) {
      archive_entry* entry = archive_entry_new();
      archive_entry_set_pathname(entry, std::to_string(i).c_str());
      archive_entry_set_mode(entry, AE_IFREG | 0644);
      archive_entry_set_size(entry, static_cast<la_int64_t>(size));
      archive_entry_sparse_add_entry(entry, 0, 512);
      EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK);
      for (std::uintmax_t done = 0; done < size; done += zeros.size())
        archive_write_data(writer, zeros.data(), std::min(zeros.size(), size - done));
      archive_entry_free(entry);
    }
    archive_write_free(writer);
  }

  std::string refusal() const {
    fs::remove_all(into);
    try {
      unpack_archive(packed, into, "a.tar");
    } catch (const UserError& error) {
      return error.what();
    }
    return "accepted";
  }

  TempDir folder;
  fs::path packed = folder.path() / "packed";
  fs::path into = folder.path() / "into";
};

TEST_F(Unpacking, KeepsFilesProgramsAndInnerLinks) {
  pack({{"./p/größe"},
        {"p/run", Packed::program},
        {"p/d/soft", Packed::symlink, "../größe"},
        {"p/hard", Packed::hardlink, "./p/größe"}});
  ASSERT_EQ(refusal(), "accepted");
  EXPECT_EQ(read_file(into / "p/d/soft"), "packed");
  EXPECT_EQ(read_file(into / "p/hard"), "packed");
  EXPECT_TRUE(find_program(into / "p/run"));
  EXPECT_EQ(fs::status(into / "p/run").permissions() & fs::perms::set_uid, fs::perms::none);
}

TEST_F(Unpacking, RefusesAnEntryPastTheLimitBeforeWritingIt) {
  pack_zeros(1, archive_allowance + 1);
  EXPECT_THAT(refusal(), HasSubstr("grows past the limit of 128 MiB"));
  EXPECT_TRUE(fs::is_empty(into));
}

TEST_F(Unpacking, CountsAllEntriesTowardsTheLimit) {
  pack_zeros(3, archive_allowance / 3);
  EXPECT_THAT(refusal(), HasSubstr("grows past the limit"));
  EXPECT_FALSE(fs::exists(into / "2"));
}

TEST_F(Unpacking, TakesSmallDataHoweverWellItIsPacked) {
  pack_zeros(1, 20 << 20);
  ASSERT_GT(20 << 20, most_archive_growth * fs::file_size(packed));
  ASSERT_EQ(refusal(), "accepted");
  EXPECT_EQ(fs::file_size(into / "0"), 20 << 20);
}

TEST_F(Unpacking, TakesLargeDataThatGrowsAsUsual) {
  pack_zeros(1, archive_allowance + 1);
  fs::resize_file(packed, archive_allowance / 100);
  ASSERT_EQ(refusal(), "accepted");
  EXPECT_EQ(fs::file_size(into / "0"), archive_allowance + 1);
}

TEST_F(Unpacking, ReadsZip) {
  pack({{"a/b"}}, "zip");
  ASSERT_EQ(refusal(), "accepted");
  EXPECT_EQ(read_file(into / "a/b"), "packed");
}

TEST_F(Unpacking, NeverWritesOutsideItsFolder) {
  const std::string victim = folder.write("outside", "mine");
  const std::vector<std::vector<Packed>> archives{
      {{"../outside"}},
      {{"a/../../outside"}},
      {{victim}},
      {{"up", Packed::symlink, ".."}, {"up/outside"}},
      {{"link", Packed::symlink, victim}, {"link"}},
      {{"link", Packed::symlink, "../not-there-yet"}},
      {{"a", Packed::symlink, "b/.."}, {"b", Packed::symlink, "."}},
      {{"hard", Packed::hardlink, "../outside"}},
      {{"up", Packed::symlink, ".."}, {"hard", Packed::hardlink, "up/outside"}},
  };
  for (const auto& entries : archives) {
    pack(entries);
    EXPECT_THAT(refusal(), HasSubstr("leads out of its folder")) << entries.back().name;
    EXPECT_EQ(read_file(victim), "mine");
    EXPECT_EQ(fs::hard_link_count(victim), 1);
  }
}

TEST_F(Unpacking, RefusesWhatIsDamagedOrNoArchive) {
  pack({{"pipe", Packed::pipe}});
  EXPECT_THAT(refusal(), HasSubstr("is no file, folder or link"));
  pack({{"long", Packed::file, std::string(5000, 'x')}});
  fs::resize_file(packed, 2000);
  EXPECT_THAT(refusal(), HasSubstr("cannot unpack a.tar"));
  write_file(packed, "<html>Please sign in</html>");
  EXPECT_THAT(refusal(), HasSubstr("cannot unpack a.tar"));
}

}  // namespace
}  // namespace paceline::test
