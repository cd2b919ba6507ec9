// What a command has named stays as it is on another machine, and in a queue.
#include "elsewhere/ssh_testbed.hpp"

namespace paceline::test {
namespace {

TEST_F(Ssh, ASecondCommandLeavesTheFirstOnesFilesAlone) {
  over_ssh(R"sh(echo old >data
marks=$(dirname "$PACELINE_LOCK")
paceline run --once --driver command -o a.json \
  "touch '$marks/started'; until [ -e '$marks/go' ]; do sleep 0.1; done; grep old data" & first=$!
await '[ -e "$marks/started" ]'
echo new >data; paceline run --once --driver command 'grep new data'
touch "$marks/go"; wait $first
paceline run --once --driver command 'grep new data')sh");
  EXPECT_THAT(column_in("a.json", "status"), testing::ElementsAre("ok"));
  const fs::directory_iterator mirrors(remote / "paceline-remote/files");
  EXPECT_EQ(std::distance(mirrors, {}), 2);
}

TEST_F(Ssh, ResumingRefusesWhenTheHostsOwnProgramHasChanged) {
  fs::create_directory(outside.path() / "tools");
  outside.script("tools/only-there", "touch \"$0.started\"; sleep 100");
  const std::string said = over_ssh(R"sh(tools=$(dirname "$PACELINE_LOCK")/tools
(exec paceline run "${on[@]}" --once --driver command only-there --setup "PATH='$tools':\$PATH") & first=$!
await '[ -e "$tools/only-there.started" ]'
kill $first; ends_with 130 wait $first
printf '#!/bin/sh\n' >"$tools/only-there"
ends_with 2 command paceline run --resume)sh");
  EXPECT_THAT(said, HasSubstr("only-there on box has changed"));
}

using SlurmQueue = Testbed;

TEST_F(SlurmQueue, KeepsTheCommitAndRefusesAChangedProgram) {
  write_history();
  const std::string said =
      script_under({source_file("tests/testbed/with-slurm")}, "--on slurm://debug", R"sh(
held=(--once --detach --slurm-option=--hold)
paceline run ./work "${held[@]}"
paceline run ./work --rev HEAD "${held[@]}"
echo 'exit 1' >>work; git commit -qam broken
scontrol release $(squeue -h -o %F)
await '[ -z "$(squeue -h)" ]'
if command paceline run --resume 1; then exit 1; fi
command paceline run --resume 2 -o a.json)sh");
  EXPECT_THAT(said, HasSubstr("work changed while the job was queued"));
  EXPECT_THAT(column_in("a.json", "status"), testing::ElementsAre("ok"));
}

TEST_F(SlurmQueue, RefusesAChangedProgramBehindMakeButNoOtherEdit) {
  folder.write("Makefile", "one:\n\t./first\ntwo:\n\t./second\n");
  folder.script("first", "true");
  folder.script("second", "true");
  script_under({source_file("tests/testbed/with-slurm")}, "--on slurm://debug", R"sh(
paceline run --driver command 'make one' 'make two' --once --slurm-jobs 2 --detach --slurm-option=--hold
echo true >>first
scontrol release $(squeue -h -o %F)
await '[ -z "$(squeue -h)" ]'
ends_with 1 command paceline run --resume 1 -o a.json)sh");
  EXPECT_THAT(
      column_in("a.json", "message"),
      testing::UnorderedElementsAre(HasSubstr("first changed while the job was queued"), ""));
}

}  // namespace
}  // namespace paceline::test
