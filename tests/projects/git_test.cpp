#include "projects/git.hpp"

#include "git_repository.hpp"
#include "projects/checkout.hpp"

namespace paceline {
namespace {

using testing::HasSubstr;

class Git : public test::WithRepository {
 protected:
  Git() { sh("for i in 1 2 3; do echo $i > f; commit c$i; git tag -am v v$i; done"); }

  Strings subjects(const std::string& good, const std::string& bad) const {
    Strings all;
    for (const Commit& commit : commits_between(repo, good, bad)) all.push_back(commit.subject);
    return all;
  }

  // Runs the first command that the refusal offers, and asks again.
  std::string after_advice(const std::string& clone_options, const std::string& rev) const {
    sh("rm -rf clone; git clone -q " + clone_options + " \"file://$PWD/my repo\" clone", root);
    const Strings parts = split(refusal([&] { resolve_commit(root / "clone", rev); }), '`');
    sh(parts.at(1), root);
    return resolve_commit(root / "clone", rev).subject;
  }

  // repo has lib, which has deep; both by relative URL.
  void add_submodules() const {
    sh("git init -q deep; cd deep; echo old > d; commit d1; cd ..;"
       "git init -q lib; cd lib; git submodule -q add ../deep; commit l1; cd '../my repo';"
       "git submodule -q add --name 'a.b' ../lib 'third party/lib';"
       "git submodule -q update --init --recursive; commit old; git tag old;"
       "cd ../deep; echo new > d; commit d2; cd ../lib; git submodule -q update --remote;"
       "commit l2; cd '../my repo'; git submodule -q update --remote;"
       "git submodule -q foreach 'git submodule -q update'; commit new",
       root);
  }
  static constexpr const char* deep_file = "third party/lib/deep/d";
};

TEST_F(Git, NamesTheCurrentRevisionWithoutWriting) {
  const std::string hash = sh("touch untracked; touch -d tomorrow f; git rev-parse --short HEAD");
  const std::string before = repository_state();
  EXPECT_EQ(current_revision(repo), hash);
  EXPECT_EQ(repository_state(), before);
  sh("echo 4 > f");
  EXPECT_EQ(current_revision(repo), hash + "-dirty");
  EXPECT_EQ(current_revision(root), "");
}

TEST_F(Git, ResolvesTagsAndMergeBases) {
  sh("git checkout -qb side v2; commit s");
  EXPECT_EQ(resolve_commit(repo, "v1").hash, sh("git rev-parse main~2"));
  EXPECT_EQ(resolve_commit(repo, "main...HEAD").subject, "c2");
  EXPECT_EQ(resolve_commit(repo, "main...").subject, "c2");
  for (const char* rev : {"--all", "v1..v2", "^v1", "HEAD:f", "nonsense"}) {
    EXPECT_THAT(refusal([&] { resolve_commit(repo, rev); }), HasSubstr("has no revision")) << rev;
  }
  EXPECT_THAT(refusal([&] { resolve_commit(root, "main"); }), HasSubstr("not a git repository"));
}

TEST_F(Git, TheAdviceForAMissingRevisionWorks) {
  sh("git checkout -qb side v2; commit s");
  EXPECT_EQ(after_advice("--depth 1", "HEAD~2"), "c1");
  EXPECT_EQ(after_advice("--depth 1", "main"), "c3");
  EXPECT_EQ(after_advice("--depth 1", "origin/main...HEAD"), "c2");
  EXPECT_EQ(after_advice("--depth 1", sh("git rev-parse main")), "c3");
  EXPECT_EQ(after_advice("--depth 1 --no-single-branch", "origin/main...HEAD"), "c2");
  EXPECT_EQ(after_advice("--single-branch", "main"), "c3");
  EXPECT_EQ(after_advice("", "main~1"), "c2");
}

TEST_F(Git, ListsTheFirstParentPath) {
  sh("git checkout -qb side v1; commit s1; commit s2; git checkout -q main;"
     "git merge -q --no-ff -m merged side; commit c4");
  EXPECT_EQ(subjects("v1", "main"), (Strings{"c1", "c2", "c3", "merged", "c4"}));
  EXPECT_EQ(subjects("side~1", "main"), (Strings{"s1", "merged", "c4"}));
  EXPECT_THAT(refusal([&] { subjects("v2", "v2"); }), HasSubstr("same commit"));
  EXPECT_THAT(refusal([&] { subjects("v3", "v1"); }), HasSubstr("older commit first"));
  EXPECT_THAT(refusal([&] { subjects("side", "v3"); }), HasSubstr("side...v3"));
}

TEST_F(Git, ChecksOutBesideTheUsersTreeEvenInAHook) {
  sh("echo staged > f; git add f; echo edited > f; touch new");
  const std::string before = repository_state();
  setenv("GIT_DIR", (repo / ".git").c_str(), 1);
  setenv("GIT_INDEX_FILE", (repo / ".git/index").c_str(), 1);
  const fs::path file = path_at_revision(repo / "f", "v1", workdir);
  unsetenv("GIT_DIR");
  unsetenv("GIT_INDEX_FILE");
  EXPECT_EQ(read_file(file), "1\n");
  EXPECT_EQ(sh("git describe", file.parent_path()), "v1");
  EXPECT_EQ(path_at_revision(repo, "main~2", workdir), file.parent_path());
  EXPECT_EQ(path_at_revision(repo / "f", ".", workdir), repo / "f");
  EXPECT_THAT(refusal([&] { path_at_revision(repo / "new", "v1", workdir); }),
              HasSubstr("is not in revision v1"));
  EXPECT_EQ(repository_state(), before);
}

TEST_F(Git, ChecksOutFromShallowPartialAndLinkedClones) {
  sh("git config uploadpack.allowFilter true; git worktree add -q ../linked v1; u=\"file://$PWD\";"
     "git clone -q --depth 2 \"$u\" ../shallow; git clone -q --filter=blob:none \"$u\" ../partial");
  for (const char* clone : {"shallow", "partial", "linked"}) {
    EXPECT_EQ(read_file(path_at_revision(root / clone / "f", "main~1", workdir)), "2\n") << clone;
  }
}

TEST_F(Git, RedoesAnInterruptedCheckout) {
  const fs::path folder = path_at_revision(repo, "v1", workdir);
  sh("rm .git/paceline-finished ../*.finished; echo half > f; touch .git/index.lock", folder);
  EXPECT_EQ(read_file(path_at_revision(repo / "f", "v1", workdir)), "1\n");
}

TEST_F(Git, TakesSubmodulesFromTheUsersClone) {
  add_submodules();
  sh("rm -rf lib deep", root);
  const std::string before = repository_state();
  EXPECT_EQ(read_file(path_at_revision(repo, "old", workdir) / deep_file), "old\n");
  EXPECT_EQ(read_file(path_at_revision(repo, "main", workdir) / deep_file), "new\n");
  EXPECT_EQ(repository_state(), before);
}

TEST_F(Git, FetchesOnceWithSubmodules) {
  add_submodules();
  const std::string url = "file://" + repo.string();
  const fs::path old = fetch_repository(url, "old", workdir);
  EXPECT_EQ(read_file(old / deep_file), "old\n");
  sh("rm -rf lib deep 'my repo'", root);
  EXPECT_EQ(fetch_repository(url, "old", workdir), old);
  EXPECT_EQ(read_file(fetch_repository(url, "", workdir) / deep_file), "new\n");
}

TEST_F(Git, FetchesAgainForWhatItLacks) {
  fetch_repository(repo, "v1", workdir);
  sh("echo 4 > f; commit c4; git tag v4; git checkout -q --detach; echo 5 > f; commit c5;"
     "git update-ref refs/pull/7/head HEAD; echo 6 > f; commit c6; git update-ref refs/x/y HEAD");
  EXPECT_EQ(read_file(fetch_repository(repo, "v4", workdir) / "f"), "4\n");
  EXPECT_EQ(read_file(fetch_repository(repo, "pull/7/head", workdir) / "f"), "5\n");
  EXPECT_EQ(read_file(fetch_repository(repo, sh("git rev-parse HEAD"), workdir) / "f"), "6\n");
  EXPECT_THAT(refusal([&] { fetch_repository(repo, "--v9", workdir); }), HasSubstr("no revision"));
  EXPECT_THAT(refusal([&] { fetch_repository("--version", "", workdir); }),
              HasSubstr("'--version' does not exist"));
}

TEST_F(Git, AMovingCheckoutFollowsSubmodules) {
  add_submodules();
  const auto move_to = [&](const char* rev) {
    check_out(repo, resolve_commit(repo, rev).hash, root / "moving", workdir);
  };
  move_to("main");
  move_to("old");
  EXPECT_EQ(read_file(root / "moving" / deep_file), "old\n");
  move_to("v1");
  EXPECT_FALSE(fs::exists(root / "moving" / deep_file));
}

}  // namespace
}  // namespace paceline
