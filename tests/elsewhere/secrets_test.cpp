// Every made-up secret here has "madeup" in it.
#include "elsewhere/ssh_testbed.hpp"

namespace paceline::test {
namespace {

class SecretsElsewhere : public Ssh {
 protected:
  SecretsElsewhere() {
    folder.script("tell", R"(echo "$API_TOKEN $SET_SECRET $1" | tee -a )" +
                              shell_line({folder.path() / "seen"}) + " >&2; exit 1");
  }

  const std::string preamble = R"sh(
export MY_SECRET=madeup-3
given=(--driver command "./tell $MY_SECRET" --once --env API_TOKEN=madeup-1 --setup 'export SET_SECRET=madeup-2')
no_leak() { mkdir -p "$remote"; ends_with 1 grep -rl madeup "$PACELINE_WORKDIR" "$remote" "$@"; }
)sh";
};

TEST_F(SecretsElsewhere, ReachASlurmJobThroughNoFileOfTheWorkdir) {
  const std::string said =
      script_under({source_file("tests/testbed/with-slurm")},
                   "--on slurm://debug --slurm-option=--export=NONE", preamble + R"sh(
paceline run "${given[@]}" --detach
await '[ -z "$(squeue -h)" ]'
no_leak
ends_with 2 command paceline run --resume
API_TOKEN=madeup-1 SET_SECRET=madeup-2 ends_with 1 command paceline run --resume -o r.json
no_leak r.json)sh");
  EXPECT_THAT(said, HasSubstr("[API_TOKEN] [SET_SECRET] [MY_SECRET]"));
  EXPECT_THAT(said, Not(HasSubstr("madeup")));
  EXPECT_EQ(read_file(folder.path() / "seen"), "madeup-1 madeup-2 madeup-3\n");
}

TEST_F(SecretsElsewhere, ReachAHostAndStayInNoFileThere) {
  const std::string said = over_ssh(preamble + R"sh(
ends_with 1 paceline run "${given[@]}" -o r.json
no_leak r.json)sh");
  EXPECT_THAT(said, HasSubstr("[API_TOKEN] [SET_SECRET] [MY_SECRET]"));
  EXPECT_THAT(said, Not(HasSubstr("madeup")));
  EXPECT_EQ(read_file(folder.path() / "seen"), "madeup-1 madeup-2 madeup-3\n");
}

}  // namespace
}  // namespace paceline::test
