// A project that is built by one command, in one checkout, at commit after commit.
#include <map>

#include "projects/checkout.hpp"
#include "projects/git.hpp"
#include "projects/project_steps.hpp"

namespace paceline {
namespace {

// What was built is used long after the build, so the lock lasts as long as the process.
void hold_moving_checkout(const fs::path& folder, const OnBuildOutput& on_output) {
  static std::map<fs::path, FileLock> held;
  if (held.contains(folder)) return;
  held.emplace(folder, FileLock::acquire(folder / "lock", FileLock::Mode::exclusive, [&] {
                 if (on_output) on_output("waiting for another paceline that uses this checkout");
               }));
}

}  // namespace

BuiltProject build_with_command(const fs::path& repository, const std::string& rev,
                                const std::string& shell_command, const std::string& slot,
                                const Workdir& workdir, const OnBuildOutput& on_output,
                                const std::function<Descriptor()>& lock_machine) {
  const Commit commit = resolve_commit(repository, is_working_tree(rev) ? "HEAD" : rev);
  const std::string name =
      "moving-" + digest(shell_line({git_folder_of(repository), shell_command, slot}));
  const fs::path folder = fs::canonical(workdir.area(Area::projects)) / name;
  const fs::path source = folder / "source";
  fs::create_directories(folder / "build");
  hold_moving_checkout(folder, on_output);
  const Descriptor machine_lock = lock_machine ? lock_machine() : Descriptor();
  check_out(repository, commit.hash, source, workdir);

  BuiltProject built{.log = workdir.area(Area::logs) / (name + "-" + commit.hash + ".log"),
                     .revision = short_hash(repository, commit.hash)};
  BuildSteps steps(built.log, {}, on_output);
  if (steps.run({"sh", "-c", shell_command}, source)) {
    built.placeholders = {{"source", source},
                          {"build", folder / "build"},
                          {"jobs", std::to_string(project_build_jobs())}};
  }
  built.error = steps.error();
  return built;
}

}  // namespace paceline
