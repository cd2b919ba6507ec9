#include "worker/program_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dependencies/shell_calls.hpp"
#include "drivers/driver.hpp"
#include "drivers/session.hpp"

namespace paceline {
namespace {

// A file that a command has written this often is its output, as in `cc p.c && ./a.out`.
constexpr int changes_of_an_output = 2;

CaseEnded changed(const fs::path& file) {
  return {Status::failed,
          fmt::format("{} changed after the command began, so it gets no time; run the command "
                      "again, and leave the file alone until it ends",
                      file.string())};
}

}  // namespace

class ProgramWatch::Guard : public ForwardingSession {
 public:
  Guard(std::unique_ptr<Session> session, ProgramWatch& watch)
      : ForwardingSession(std::move(session)), watch_(&watch) {}

  void open(const Task& task, const OpenOptions& options) override {
    index_ = task.program;
    require_unchanged(watched());
    for (const auto& [place, may_write] : watched().files)
      place->second.has_met_a_writer |= may_write;
    watch_->used_.expect_use(index_);
    guarded([&] { session_->open(task, options); });
  }

  Slice sample(double seconds) override {
    Slice slice;
    watch_->used_.begin_slice(index_);
    guarded([&] { slice = session_->sample(seconds); });
    ++watched().slices;
    const auto call_again = [&] { guarded([&] { session_->sample(0); }); };
    if (const auto file = watch_->used_.changed_code(index_, call_again)) throw changed(*file);
    if (const Settings learnt = watch_->used_.take_unreported(); !learnt.empty())
      (*watch_->events_)(event::UsedCode{learnt});
    return slice;
  }

 private:
  Watched& watched() const { return watch_->programs_.at(index_); }

  // A half-written program fails in some other way, for which the change is the better reason.
  void guarded(const std::function<void()>& work) const {
    try {
      work();
    } catch (const CaseEnded&) {
      require_unchanged(watched());
      throw;
    }
    require_unchanged(watched());
    for (const Files::iterator output : watched().outputs)
      output->second.state = state_of_file(output->first);
  }

  ProgramWatch* watch_;
  std::size_t index_ = 0;
};

ProgramWatch::ProgramWatch(const Plan& plan, const EventSink& events) : events_(&events) {
  ProgramFiles search;
  for (const Program& program : plan.programs) {
    Watched& watched = programs_.emplace_back();
    const std::vector<ProgramFile> named = search.of(program);
    used_.add(program, named);
    for (const auto& [path, writers, is_import] : named) {
      if (is_import && writers.empty()) continue;  // its script may write it, as only a call shows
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
  if (!driver_of(program).runs_any_command) return;
  for (const Command& call : calls_of(program.command)) {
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
    if (!may_write || !file.has_met_a_writer || file.own_changes < program.slices)
      throw changed(path);
    file.state = state;
    ++file.own_changes;
  }
}

Platform ProgramWatch::guard(Platform platform) {
  platform.start = [this, start = platform.start](const Program& program) {
    return std::make_unique<Guard>(start(program), *this);
  };
  return platform;
}

}  // namespace paceline
