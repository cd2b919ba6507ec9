#include "model/text.hpp"

#include <gtest/gtest.h>

#include <set>

#include "model/case_id.hpp"
#include "model/error.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

Strings awkward_words() {
  return {"",    "a b", "it's", "''", "\"", "$HOME", "`id`",
          "a;b", "*",   "~",    "#",  "\\", "a\nb",  "\xe9"};
}

TEST(ShellLine, ARealShellGivesTheWordsBack) {
  const test::TempDir folder;
  const std::string file = folder.path() / "words";
  const std::string line =
      R"(printf '%s\0' )" + shell_line(awkward_words()) + " > " + shell_line({file});
  ASSERT_EQ(std::system(line.c_str()), 0);
  Strings words;
  std::ifstream stream(file);
  for (std::string word; std::getline(stream, word, '\0');) words.push_back(word);
  EXPECT_EQ(words, awkward_words());
  EXPECT_EQ(shell_line({"./run", "--n=1,2"}), "./run --n=1,2");
}

TEST(ShellWords, UndoQuotesAndExpandNothing) {
  EXPECT_EQ(shell_words(shell_line(awkward_words())), awkward_words());
  EXPECT_EQ(shell_words(R"( a\ b  -D"x \"y\" \n" $z )"), (Strings{"a b", R"(-Dx "y" \n)", "$z"}));
  EXPECT_THROW(shell_words("it's"), UserError);
}

TEST(FileNameFor, IsShortSafeAndDistinct) {
  const std::string filler(300, 'x');
  Strings names = awkward_words();
  names.insert(names.end(),
               {"..", "../a", "a/b", "a_b", "-rf", filler + "1", "1" + filler, filler});
  std::set<std::string> files;
  for (const std::string& name : names) {
    const std::string file = file_name_for(name);
    EXPECT_TRUE(files.insert(file).second) << name;
    EXPECT_LT(file.size(), 100);
    EXPECT_EQ(shell_line({file}), file);
    EXPECT_EQ(file.find_first_of("/."), std::string::npos);
  }
}

TEST(NearestNames, FindTyposAndPartsOnceEach) {
  const Strings known{"stream/copy", "stream/triad", "stream/triad", "polybench/gemm", "reduction"};
  EXPECT_EQ(nearest_names("GEM", known).at(0), "polybench/gemm");
  const Strings nearest = nearest_names("stream/traid", known);
  ASSERT_EQ(nearest.size(), 3);
  EXPECT_EQ(nearest[0], "stream/triad");
  EXPECT_EQ(nearest[1], "stream/copy");
  EXPECT_EQ(nearest_names("a", {}), Strings{});
}

TEST(CaseName, HasSortedParametersAndLeavesOutThePortableVariant) {
  CaseId id{"stream/triad", {{"type", "f64"}, {"n", 1LL << 40}, {"a", 0.1}}, "omp"};
  EXPECT_EQ(id.name(), "stream/triad/a=0.1/n=1099511627776/type=f64@omp");
  id.variant = "tuned";
  EXPECT_EQ(id.column(), "omp:tuned");
}

}  // namespace
}  // namespace paceline
