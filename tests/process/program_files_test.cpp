#include "process/program_files.hpp"

#include <gmock/gmock.h>

#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class CodeBehindACommand : public testing::Test {
 protected:
  // Those in the folder, each followed by ! if the line itself may write it.
  Strings files_of(const std::string& line) const {
    Strings names;
    for (const auto& [file, writers, is_import] :
         ProgramFiles().of({.command = {{"sh", "-c", line}, {}, folder.path()}})) {
      const std::string name = file.lexically_relative(folder.path());
      if (!name.starts_with("..")) names.push_back(name + (writers.empty() ? "" : "!"));
    }
    return names;
  }

  test::TempDir folder;
};

TEST_F(CodeBehindACommand, IsFoundPastLaunchersVariablesAndScripts) {
  fs::create_directory(folder.path() / "sub dir");
  folder.script("sub dir/p", "");
  folder.script("outer", "D='sub dir'\n# ./unused\nif true; then \"${D}/p\" \"$@\"; fi");
  folder.script("unused", "");
  EXPECT_THAT(files_of("cd 'sub dir' && A=1 nice -n 3 ./p >../unused"), ElementsAre("sub dir/p"));
  EXPECT_THAT(files_of("sh -ec ./outer"), ElementsAre("outer", "sub dir/p"));
  folder.script("sub dir/beside", R"sh(set -e; here=$(dirname "$0"); exec "$here/p" 2>&1)sh");
  EXPECT_THAT(files_of("'sub dir/beside'"), ElementsAre("sub dir/beside", "sub dir/p"));
  EXPECT_THAT(files_of("cp a b; ./unused"), ElementsAre("unused!"));
  EXPECT_THAT(files_of("cc p.c -o unused"), IsEmpty());
}

TEST_F(CodeBehindACommand, IncludesWhatAScriptImports) {
  fs::create_directory(folder.path() / "pack");
  folder.write("bench.py", "import os\nfrom pack import fast\n");
  folder.write("pack/__init__.py", "");
  folder.write("pack/fast.py", "from .inner import f\n");
  folder.write("pack/inner.py", "import bench\n");
  folder.write("other.py", "");
  const auto all =
      UnorderedElementsAre("bench.py", "pack/__init__.py", "pack/fast.py", "pack/inner.py");
  EXPECT_THAT(files_of("python3.12 -O bench.py other.py"), all);
  EXPECT_THAT(files_of("python -m bench"), all);
  folder.write("a.js", "const b = require('./pack/b');\n");
  folder.write("pack/b.js", "");
  EXPECT_THAT(files_of("node a.js"), testing::IsSupersetOf({"a.js", "pack/b.js"}));
}

TEST_F(CodeBehindACommand, ALineMayBeAnyText) {
  folder.script("self", "sh -c ./self");
  for (const char* line : {"", "'", "\\", "a \"${", "$", "${}", "#", "cd", "((`"})
    EXPECT_THAT(files_of(line), IsEmpty()) << line;
  EXPECT_THAT(files_of("./self"), ElementsAre("self"));
}

}  // namespace
}  // namespace paceline
