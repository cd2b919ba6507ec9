#include "elsewhere/ssh_testbed.hpp"

namespace paceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST_F(Ssh, BuildsThereFromASourceAndItsHeadersAndCopiesOnlyWhatChanged) {
  output_of(
      "paceline init saxpy && mkdir inc && echo '// a' >inc/a.hpp && echo secret >notes.txt && "
      "sed -i '1i #include \"inc/a.hpp\"' saxpy.cpp");
  const std::string said = over_ssh(R"sh(
go() { paceline run saxpy.cpp -b serial -p type=f32 -p n=1000 "$@"; }
go -o first.json
touch mark; go; [ -z "$(find "$remote" -newer mark -type f ! -path '*/workdir/*')" ]
[ -z "$(find "$remote" -name notes.txt)" ]
echo '#error changed here' >inc/a.hpp; ends_with 1 go -o broken.json
paceline run saxpy.cpp --on ssh://box 2>&1 || true
command paceline clean --on ssh://box --ssh-config "$SSH_CONFIG" --remote-dir "$remote")sh");
  const Json first = json_in("first.json");
  EXPECT_EQ(first["results"][0]["verified"], true);
  EXPECT_EQ(first["results"][0]["machine"], "box");
  EXPECT_GT(first["machines"]["box"]["cores"], 0);
  EXPECT_THAT(first["results"][0]["command"].get<std::string>(),
              HasSubstr("paceline-remote/workdir"));
  const std::string log = json_in("broken.json")["results"][0]["log"];
  EXPECT_TRUE(log.starts_with(workdir.string()));
  EXPECT_THAT(read_file(log), HasSubstr("changed here"));
  EXPECT_THAT(said, HasSubstr("given twice"));
  EXPECT_TRUE(fs::is_empty(remote));
}

TEST_F(Ssh, BuildsHereForAHostWithoutAToolchain) {
  over_ssh(
      R"sh(paceline run stream/triad -b serial,omp -p n=1000 -p type=f32 --setup 'export CXX=none' -o a.json)sh");
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("ok", "ok", "ok", "ok"));
  EXPECT_TRUE(fs::exists(remote / "stream/triad"));
  EXPECT_FALSE(fs::exists(remote / "paceline-remote/workdir"));
}

TEST_F(Ssh, TakesAFileThatIsNamedThroughALinkOfTheProject) {
  output_of(
      "git init -q . && mkdir real ignored && echo ignored >.gitignore && ln -s real data && "
      "ln -s ignored more && echo same | tee real/a real/b >ignored/c");
  write_file(folder.path() / "paceline.toml",
             "[[suite.s.benchmark]]\nname = 'b'\n"
             "run = ['sh', '-c', 'cmp data/b \"$1\" && cmp data/b \"$2\"', 'sh']\n");
  over_ssh("paceline run s/b --once -o a.json -- data/a more/c");
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("ok"));
}

TEST_F(Ssh, ServesCommandsThatReachAFreshHostTogether) {
  over_ssh(R"sh(
for n in 1 2 3 4; do
  paceline run stream/triad -b serial:portable -p type=f32 -p n=$n --once -o $n.json & jobs[$n]=$!
  sleep 0.2
done
for job in "${jobs[@]}"; do wait $job; done)sh");
  for (const char* file : {"1.json", "2.json", "3.json", "4.json"})
    EXPECT_THAT(column_in(file, "status"), ElementsAre("ok"));
}

TEST_F(Ssh, SaysWhyFilesCannotBeCopied) {
  fs::create_directory(remote);
  const std::string said = over_ssh(
      R"sh(ssh -F "$SSH_CONFIG" box "mount -t tmpfs -o size=1m none '$remote'"
ends_with 2 paceline run stream/triad
ssh -F "$SSH_CONFIG" box "ls -A '$remote/paceline-remote'" >left)sh");
  EXPECT_THAT(said, testing::ContainsRegex("cannot copy files on box: .*(space|Wrote only)"));
  EXPECT_EQ(read_file(folder.path() / "left"), "");
}

TEST_F(Ssh, PassesArgumentsByteForByteAndLogsALineToPaste) {
  write_argument_checker();
  write_file(folder.path() / "paceline.toml",
             "[[suite.s.benchmark]]\nname = 'b'\nrun = ['{source}/check']\n");
  over_ssh(fmt::format(R"sh(
paceline run ./check --once -- {0} expected
paceline run s/b --once -- {0} expected
printf %s 'a b"$x;'"'" >expected; paceline run ./check --once -o a.json -- "$(cat expected)" expected
eval "$(python3 -c 'import json; print(json.load(open("a.json"))["results"][0]["command"])')"
ends_with 1 paceline run ./check --once -- other expected)sh",
                       shell_line({awkward})));
  EXPECT_THAT(column_in("a.json", "command"), ElementsAre(testing::StartsWith("ssh ")));
}

TEST_F(Ssh, TellsAProgramsExitOf255FromALostLink) {
  const std::string said = over_ssh(
      "ends_with 1 paceline run --driver command 'echo why; exit 255' true --once -o a.json");
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("failed", "ok"));
  EXPECT_THAT(said, HasSubstr("exited with 255"));
  EXPECT_THAT(said, Not(HasSubstr("link")));
}

TEST_F(Ssh, KeepsFinishedCasesWhenTheLinkDropsAndResumes) {
  const std::string said = over_ssh(R"sh(
slow="[ -e $PWD/again ] || { echo \$\$ >$PWD/pid; exec sleep 100; }"
command paceline run "${on[@]}" --driver command true "$slow" : --once -o cut.json & job=$!
await '[ -s pid ]'
kill -9 "$(pgrep -P $job -f ControlMaster=yes)"
ends_with 1 wait $job
await '! kill -0 "$(cat pid)" 2>/dev/null'
touch again; command paceline run --resume --no-wait -o whole.json)sh");
  EXPECT_THAT(said, HasSubstr("the link to box was lost"));
  EXPECT_EQ(json_in("cut.json")["complete"], false);
  EXPECT_THAT(column_in("cut.json", "status"), ElementsAre("ok"));
  EXPECT_THAT(column_in("whole.json", "status"), ElementsAre("ok", "ok", "ok"));
}

TEST_F(Ssh, LeavesNoBenchmarkAliveWhenKilledOrWhenTheLinkFallsSilent) {
  const std::string said = over_ssh(R"sh(
start() { rm -f pid; command paceline run "${on[@]}" --driver command "echo \$\$ >$PWD/pid; exec sleep 100" & job=$!; await '[ -s pid ]'; }
gone='! kill -0 "$(cat pid)" 2>/dev/null'
start; kill -9 $job; await "$gone"
start; ip link set lo down; await "$gone"; ends_with 1 wait $job)sh");
  EXPECT_THAT(said, HasSubstr("was lost"));
}

TEST_F(Ssh, ChecksHostKeysAndReportsAFailedSetup) {
  const std::string said = over_ssh(R"sh(
ends_with 2 paceline run stream --ssh-option UserKnownHostsFile=/dev/null
ends_with 2 paceline run stream --setup 'echo no such module >&2; false'
paceline run --driver command '[ "$LOADED" = yes ]' --once --setup 'echo noise; export LOADED=yes')sh");
  EXPECT_THAT(said, HasSubstr("Host key verification failed"));
  EXPECT_THAT(said, HasSubstr("--setup exited with 1 on box: no such module"));
}

TEST_F(Ssh, ComparesRevisionsAndBisects) {
  write_history();
  write_file(folder.path() / "paceline.toml",
             "[[suite.s.benchmark]]\nname = 'b'\nrun = ['{source}/work']\n");
  const std::string said = over_ssh(R"sh(
ends_with 3 paceline ab --base rev=HEAD~2 --new rev=. --fail-on slower -o a.json
paceline bisect HEAD~2 HEAD --margin 20
paceline bisect HEAD~2 HEAD ./work --margin 20 | grep 'first slow commit: pause 0.03$')sh");
  EXPECT_THAT(column_in("a.json", "machine"), ElementsAre("box"));
  EXPECT_THAT(said, HasSubstr("first slow commit: pause 0.03\ns/b"));
}

TEST_F(Ssh, SeveralMachinesRunAtOnceAndShareATable) {
  const std::string said = over_ssh(R"sh(
meet="touch $PWD/here.\$\$; until [ \$(ls $PWD/here.* | wc -l) -ge 2 ]; do sleep 0.1; done"
paceline run --on local --driver command "$meet" --once --timeout 30 -o a.json -o a.csv)sh");
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("ok", "ok"));
  EXPECT_THAT(read_file(folder.path() / "a.csv"), HasSubstr("command@box,command@local"));
  EXPECT_THAT(said, HasSubstr("are one machine"));
}

TEST_F(Ssh, ProbesAndThenShowsSharesOfThatMachinesCeilings) {
  over_ssh("paceline probe -b serial --build-here --budget 2 -o probe.json");
  import_as_undisturbed_probe(json_in("probe.json"));
  over_ssh("paceline run stream/triad -b serial -p n=1000 -p type=f32 --build-here -o a.json");
  EXPECT_GT(json_in("a.json")["results"][0]["ceiling"]["bytes_per_second"], 0);
  EXPECT_THAT(column_in("a.json", "machine"), Each("box"));
}

}  // namespace
}  // namespace paceline::test
