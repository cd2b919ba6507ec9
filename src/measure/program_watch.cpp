#include "measure/program_watch.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "measure/forwarding_session.hpp"
#include "process/shell_calls.hpp"

namespace paceline {
namespace {

// A file that a command has written this often is its output, as in `cc p.c && ./a.out`.
constexpr int changes_of_an_output = 2;

// Without the time of the inode's last change, which a new hard link moves too.
std::string state_of_file(const fs::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return fmt::format("{} {} {} {}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

}  // namespace

class ProgramWatch::Guard : public ForwardingSession {
 public:
  Guard(std::unique_ptr<Session> session, ProgramWatch& watch)
      : ForwardingSession(std::move(session)), watch_(&watch) {}

  void open(const Task& task, const Opening& opening) override {
    program_ = &watch_->programs_.at(task.program);
    require_unchanged(*program_);
    for (const auto& [place, may_write] : program_->files)
      place->second.has_met_a_writer |= may_write;
    guarded([&] { session_->open(task, opening); });
  }

  Slice sample(double seconds) override {
    Slice slice;
    guarded([&] { slice = session_->sample(seconds); });
    ++program_->slices;
    return slice;
  }

 private:
  // A half-written program fails in some other way, for which the change is the better reason.
  void guarded(const std::function<void()>& work) const {
    try {
      work();
    } catch (const CaseEnded&) {
      require_unchanged(*program_);
      throw;
    }
    require_unchanged(*program_);
    for (const Files::iterator output : program_->outputs)
      output->second.state = state_of_file(output->first);
  }

  ProgramWatch* watch_;
  Watched* program_ = nullptr;
};

ProgramWatch::ProgramWatch(const Plan& plan) {
  ProgramFiles search;
  for (const Program& program : plan.programs) {
    Watched& watched = programs_.emplace_back();
    for (const auto& [path, writers] : search.of(program)) {
      const auto [place, is_new] = files_.try_emplace(path);
      File& file = place->second;
      if (is_new) file.state = state_of_file(path);
      if (file.writers.empty()) file.writers = writers;
      // Two commands that each build it in their own way.
      if (!writers.empty() && writers != file.writers) file.own_changes = changes_of_an_output;
      watched.files.emplace_back(place, !writers.empty());
    }
  }
  for (std::size_t i = 0; i < programs_.size(); ++i) find_outputs(plan.programs[i], programs_[i]);
}

// One case may build another's program, as in `run 'cc p.c -o p' ./p`.
void ProgramWatch::find_outputs(const Program& program, Watched& watched) {
  const Strings& argv = program.command.argv;
  if (program.driver != command_driver) return;
  const bool is_shell_line = argv.size() > 2 && argv[1] == "-c";
  for (const Command& call :
       is_shell_line ? shell_calls(argv[2], program.command) : std::vector{program.command}) {
    for (const std::string& word : call.argv) {
      const auto named =
          files_.find((fs::current_path() / call.directory / word).lexically_normal());
      const auto is_it = [&](const auto& own) { return own.first == named; };
      if (named != files_.end() && std::ranges::none_of(watched.files, is_it))
        watched.outputs.push_back(named);
    }
  }
}

// A command that builds its own program does so from its first call on: once, or every time.
void ProgramWatch::require_unchanged(const Watched& program) {
  for (const auto& [place, may_write] : program.files) {
    auto& [path, file] = *place;
    if (may_write && file.own_changes >= changes_of_an_output) continue;
    const std::string state = state_of_file(path);
    if (state == file.state) continue;
    if (!may_write || !file.has_met_a_writer || file.own_changes < program.slices) {
      throw CaseEnded(Status::failed,
                      fmt::format("{} changed after the command began, so it gets no time; run "
                                  "the command again, and leave the file alone until it ends",
                                  path.string()));
    }
    file.state = state;
    ++file.own_changes;
  }
}

World ProgramWatch::guard(World world) {
  world.start = [this, start = world.start](const Program& program) {
    return std::make_unique<Guard>(start(program), *this);
  };
  return world;
}

}  // namespace paceline
