#include "elsewhere/testbed.hpp"

namespace paceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Slurm : public Testbed {
 protected:
  // `blocks` is a command that says that it has begun, and then waits.
  std::string in_slurm(const std::string& script) const {
    return script_under(
        {source_file("tests/testbed/with-slurm")}, "--on slurm://debug",
        R"sh(blocks='echo ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID >job; exec sleep 100'
is_idle='[ -z "$(squeue -h)" ]'
)sh" + script);
  }
};

TEST_F(Slurm, SpreadsCasesOverAnExclusiveArrayAndNamesEachNode) {
  const std::string said = in_slurm(R"sh(
paceline run stream/triad -b serial:portable,omp:portable -p n=1k..4k:1k -p type=f32 -o a.json --slurm-option=--time=7 \
  --setup 'scontrol show job $SLURM_JOB_ID >>jobs'
cat jobs)sh");
  EXPECT_THAT(said, HasSubstr("an array of 2"));
  EXPECT_THAT(said, HasSubstr("OverSubscribe=NO"));
  EXPECT_THAT(said, HasSubstr("TimeLimit=00:07:00"));
  EXPECT_THAT(column_in("a.json", "status"), testing::AllOf(testing::SizeIs(8), Each("ok")));
  EXPECT_THAT(column_in("a.json", "node"), Each("n1"));
  EXPECT_FALSE(fs::exists(workdir / "slurm-jobs"));
}

TEST_F(Slurm, DetachesAndCollectsARunAndAComparison) {
  write_argument_checker();
  in_slurm(fmt::format(R"sh(
paceline run ./check --once --detach -- {} expected
paceline ab 'sleep 0.01' 'sleep 0.03' --detach
await "$is_idle"
command paceline run --resume 1 -o a.json
ends_with 3 command paceline ab --resume --fail-on slower -o b.json)sh",
                       shell_line({awkward})));
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("ok"));
  EXPECT_THAT(column_in("b.json", "node"), ElementsAre("n1"));
}

TEST_F(Slurm, ADetachedRunOutlastsOtherRunsAndCleaningAndAFailedCollection) {
  fs::remove_all(workdir);  // its links would let the cleaning reach other tests' builds
  in_slurm(R"sh(
paceline run --driver command true --once --detach
for i in $(seq 21); do command paceline run --driver command true --once >/dev/null; done
await "$is_idle"; command paceline clean
mv "$PACELINE_WORKDIR"/logs{,.away} || true; touch "$PACELINE_WORKDIR/logs"
ends_with 2 command paceline run --resume 1
rm "$PACELINE_WORKDIR/logs"; scontrol update partitionname=debug state=inactive
command paceline run --resume 1 -o a.json)sh");
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("ok"));
}

TEST_F(Slurm, RemovingADetachedRunCancelsItsJobsWhateverTheUsersFilters) {
  in_slurm(R"sh(
paceline run --driver command true --once --detach --slurm-option hold
SCANCEL_STATE=running SCANCEL_NAME=other command paceline runs rm last
await "$is_idle"
SQUEUE_NAMES=other SQUEUE_QOS=other SQUEUE_LICENSES=other SBATCH_WAIT=1 \
  paceline run --driver command 'sleep 7' --once)sh");
  EXPECT_FALSE(fs::exists(workdir / "slurm-jobs"));
}

// --clusters needs Slurm's database, so this one cluster is named "far" on the way, and a command
// that does not name it reaches nothing.
TEST_F(Slurm, AsksAndCancelsOnTheClusterThatTookTheJob) {
  folder.script("bin/sbatch", R"sh(echo "$(PATH=${PATH#*:} sbatch "$@");far")sh");
  for (const std::string name : {"squeue", "scancel"}) {
    folder.script("bin/" + name, R"sh([ "$1" = --clusters=far ] || { touch astray; exit 1; }
shift; echo "CLUSTER: far"; PATH=${PATH#*:} exec "${0##*/}" "$@")sh");
  }
  const std::string said = in_slurm(R"sh(
PATH=$PWD/bin:$PATH paceline run --driver command true --slurm-option hold --timeout 1 --detach
PATH=$PWD/bin:$PATH ends_with 1 timeout 60 paceline run --resume 1
await "$is_idle")sh");
  EXPECT_THAT(said, HasSubstr("on cluster far"));
  EXPECT_THAT(said, HasSubstr("JobHeldUser"));
  EXPECT_FALSE(fs::exists(folder.path() / "astray"));
}

TEST_F(Slurm, FailsOnlyTheCasesOfAJobThatIsCancelledOrRequeued) {
  in_slurm(R"sh(
for fate in scancel 'scontrol requeue'; do
  rm -f job; paceline run --driver command "$blocks" true --once --slurm-jobs 2 -o "${fate#* }.json" & submitter=$!
  await '[ -s job ]'; $fate "$(cat job)"; ends_with 1 wait $submitter
done
await "$is_idle")sh");
  EXPECT_THAT(column_in("scancel.json", "message"),
              UnorderedElementsAre("", HasSubstr("CANCELLED")));
  EXPECT_THAT(column_in("requeue.json", "message"),
              UnorderedElementsAre("", HasSubstr("requeued")));
}

// This cluster limits no memory, so squeue's words are changed on their way.
TEST_F(Slurm, GivesTheReasonOfAJobOutOfMemoryOrInAnUnknownState) {
  const std::string said = in_slurm(R"sh(
mkdir bin; real=$(command -v squeue)
for state in OUT_OF_MEMORY NEVER_SEEN; do
  printf '#!/bin/sh\n%s "$@" | sed s/CANCELLED/%s/\n' "$real" $state >bin/squeue; chmod +x bin/squeue
  rm -f job; PATH=$PWD/bin:$PATH paceline run --driver command "$blocks" --timeout 6 & submitter=$!
  await '[ -s job ]'; scancel "$(cat job)"; ends_with 1 wait $submitter
done
ends_with 1 paceline run --driver command true --slurm-option hold --timeout 1
await "$is_idle")sh");
  EXPECT_THAT(said, HasSubstr("is OUT_OF_MEMORY"));
  EXPECT_THAT(said, HasSubstr("stayed NEVER_SEEN"));
  EXPECT_THAT(said, HasSubstr("JobHeldUser"));
}

TEST_F(Slurm, CancelsItsJobsWhenInterruptedAndResumes) {
  in_slurm(R"sh(
command paceline run "${on[@]}" --driver command true "[ -e again ] || { $blocks; }" --once --slurm-jobs 1 -o cut.json & submitter=$!
await '[ -s job ]'; kill $submitter; ends_with 130 wait $submitter
await "$is_idle"; touch again; command paceline run --resume -o whole.json)sh");
  EXPECT_THAT(column_in("cut.json", "status"), ElementsAre("ok"));
  EXPECT_THAT(column_in("whole.json", "status"), ElementsAre("ok", "ok"));
}

TEST_F(Slurm, SaysWhyNothingRan) {
  const std::string said = in_slurm(R"sh(
ends_with 2 command paceline run stream/triad --on slurm://nowhere
ends_with 2 paceline run stream/triad -p size=1
ends_with 1 paceline run --driver command true --setup 'exit 7')sh");
  EXPECT_THAT(said, HasSubstr("nvalid partition"));
  EXPECT_THAT(said, HasSubstr("no parameter"));
  EXPECT_THAT(said, HasSubstr("FAILED (NonZeroExitCode)"));
}

TEST_F(Slurm, PutsTenThousandCasesIntoOneArrayAndBisectsInOneJob) {
  write_history();
  const std::string said = in_slurm(R"sh(
paceline bisect HEAD~2 HEAD ./work --margin 20
paceline run stream/triad -b serial:portable -p type=f32 -p n=1..10000:1 --detach --slurm-option hold
echo "$(squeue -h -t pending | wc -l) array of $(squeue -h -r -t pending | wc -l)")sh");
  EXPECT_THAT(said, HasSubstr("first slow commit: pause 0.03\n"));
  EXPECT_THAT(said, HasSubstr("1 array of 100"));
}

}  // namespace
}  // namespace paceline::test
