// Carries out a plan on this machine, through paceline-worker.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "dependencies/program_files.hpp"
#include "dependencies/shell_calls.hpp"
#include "drivers/driver.hpp"
#include "formats/json.hpp"
#include "model/error.hpp"
#include "process/child.hpp"
#include "process/files.hpp"
#include "process/private_folder.hpp"
#include "protocol/codec.hpp"
#include "remote/host.hpp"

namespace paceline {
namespace {

// What is larger comes with a vendor's toolkit. It stays in place, where it is watched.
constexpr std::uintmax_t largest_private_copy = std::uintmax_t{256} << 20;

// As far up as ../../share from a program, but not through a folder as full as /tmp may be.
constexpr int linked_levels = 3;
constexpr std::ptrdiff_t most_linked_neighbours = 4096;

std::vector<fs::path> real_files(std::vector<fs::path> files, const fs::path& copies) {
  for (fs::path& file : files) {
    file = fs::canonical(replace_all(file.string(), copies.string(), ""));
  }
  return files;
}

// Copies of the benchmark programs and shared libraries that a user built, which the user may
// build again while they are measured.
class PrivateCopies {
 public:
  // Points the plan's native and Google Benchmark programs at copies, which last as long as this.
  // Any other command may depend on where it lies, and so stays there.
  explicit PrivateCopies(Plan& plan);
  PrivateCopies(const PrivateCopies&) = delete;
  PrivateCopies& operator=(const PrivateCopies&) = delete;
  ~PrivateCopies();

  // A line of JSON, with the originals' paths in place of the copies'.
  std::string with_original_paths(const std::string& json) const;

 private:
  bool needs_copy(const fs::path& file) const;
  fs::path place_of(const fs::path& file);
  void copy(const fs::path& file);
  void link_neighbours(const fs::path& file);
  Command with_copies(const Command& command, bool is_named_by_content);

  fs::path parent_;
  std::optional<PrivateFolder> folder_;
  std::set<fs::path> copied_;
  std::set<fs::path> linked_folders_;
};

PrivateCopies::PrivateCopies(Plan& plan) : parent_(plan.reference_folder) {
  std::map<std::string, Command> moved;  // by the command without its arguments
  for (Program& program : plan.programs) {
    if (parent_.empty() || !driver_of(program).holds_benchmarks()) continue;
    Command start = program.command;
    start.argv.resize(1);
    const auto [known, is_new] = moved.try_emplace(start.line(), start);
    try {
      if (is_new) known->second = with_copies(start, program.is_named_by_content);
    } catch (const fs::filesystem_error&) {
      continue;  // as on a full disk: the originals are measured, and watched
    }
    program.command.argv.front() = known->second.argv.front();
    program.command.environment = known->second.environment;
  }
}

// What a program has written beside itself goes to where it would have been.
PrivateCopies::~PrivateCopies() {
  if (!folder_) return;
  const fs::path& top = folder_->path();
  std::error_code failed;
  for (fs::recursive_directory_iterator entry(top, failed), end; entry != end;
       entry.increment(failed)) {
    if (entry.depth() == 0 || !is_regular_file(entry->symlink_status(failed)) ||
        copied_.contains(*entry))
      continue;
    const fs::path original = "/" / entry->path().lexically_relative(top);
    fs::create_directories(original.parent_path(), failed);
    fs::copy_file(*entry, original, fs::copy_options::overwrite_existing, failed);
  }
}

// Builds in the workdir are not written while a command uses them.
bool PrivateCopies::needs_copy(const fs::path& file) const {
  return !is_system_file(file) &&
         !file.string().starts_with((parent_.parent_path() / "").string()) &&
         fs::file_size(file) <= largest_private_copy;
}

// Under its whole path, so that a run path such as $ORIGIN/../lib leads to the other copies.
fs::path PrivateCopies::place_of(const fs::path& file) {
  if (!folder_) folder_.emplace(parent_);
  return folder_->path() / fs::canonical(file.parent_path()).relative_path() / file.filename();
}

void PrivateCopies::copy(const fs::path& file) {
  const fs::path place = place_of(file);
  if (!copied_.insert(place).second) return;
  // No link may stay on the way, or the copy would be written through it.
  fs::path step = folder_.value().path();
  for (const fs::path& part : place.lexically_relative(step)) {
    fs::create_directory(step);
    step /= part;
    if (!fs::is_symlink(step)) continue;
    const fs::path original = fs::read_symlink(step);
    fs::remove(step);
    if (step == place) break;
    fs::create_directory(step);
    for (const auto& entry : fs::directory_iterator(original))
      fs::create_symlink(entry, step / entry.path().filename());
  }
  fs::copy_file(file, place);
  link_neighbours(file);
}

// A program may look for its data and plug-ins by its own place.
void PrivateCopies::link_neighbours(const fs::path& file) {
  fs::path folder = fs::canonical(file.parent_path());
  for (int level = 0; level < linked_levels; ++level, folder = folder.parent_path()) {
    if (!linked_folders_.insert(folder).second) continue;
    std::error_code unreadable;
    const std::vector<fs::path> entries(fs::directory_iterator(folder, unreadable), {});
    if (level > 0 && std::ssize(entries) > most_linked_neighbours) return;
    const fs::path place = folder_.value().path() / folder.relative_path();
    std::error_code is_there_already;
    for (const fs::path& entry : entries)
      fs::create_symlink(entry, place / entry.filename(), is_there_already);
  }
}

Command PrivateCopies::with_copies(const Command& command, bool is_named_by_content) {
  const fs::path file = fs::current_path() / command.directory / command.argv.front();
  if (!fs::is_regular_file(file) || !is_elf_file(file)) return command;
  const fs::path executable = fs::canonical(file);
  const std::vector<fs::path> libraries = loaded_libraries(executable, command);
  Command moved = command;
  if (!is_named_by_content && !fs::is_symlink(file) && needs_copy(executable)) {
    copy(executable);
    moved.argv = {place_of(executable)};
  }
  Strings folders;
  for (const fs::path& library : libraries) {
    if (!needs_copy(library)) continue;
    copy(library);
    const std::string folder = place_of(library).parent_path();
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  if (!folders.empty()) {
    const std::string before = variable_of(command, "LD_LIBRARY_PATH");
    moved.environment["LD_LIBRARY_PATH"] =
        join(folders, ":") + (before.empty() ? "" : ":" + before);
  }
  if (moved == command) return command;
  // A longer search path may also offer another file of some library's name.
  const fs::path& copies = folder_.value().path();
  const fs::path started = moved.argv == command.argv ? executable : fs::path(moved.argv.front());
  const bool loads_the_same =
      real_files(loaded_libraries(started, moved), copies) == real_files(libraries, copies);
  return loads_the_same ? moved : command;
}

std::string PrivateCopies::with_original_paths(const std::string& json) const {
  if (!folder_) return json;
  const std::string quoted = dump_json(folder_->path().string());
  return replace_all(json, quoted.substr(1, quoted.size() - 2), "");
}

void run_worker(Plan plan, const EventSink& events) {
  const PrivateCopies copies(plan);
  Child worker({.argv = {own_folder() / "paceline-worker"}}, Link::standard);
  worker.send(plan_to_line(plan) + "\n");
  for (;;) {
    if (const auto line = worker.read_line(after_seconds(0.5))) {
      events(event_from_line(copies.with_original_paths(*line)));
    } else if (worker.has_ended()) {
      break;
    } else {
      events(event::Idle{});
    }
  }
  const Exit exit = worker.wait(no_deadline);
  if (exit.ok()) return;
  // Slurm signals a job's processes one by one, and may reach the worker first.
  if (exit.signal == SIGTERM) throw Interrupted();
  throw std::runtime_error("paceline-worker " + exit.describe() + ": " +
                           last_line(worker.log().text()));
}

}  // namespace

std::string LocalHost::answer(const Query& query) {
  return answer_query({query.kind, query.program.in_folder(folder_), query.timeout});
}

void LocalHost::measure(const Plan& plan, const EventSink& events) {
  try {
    Plan placed = plan;
    for (Program& program : placed.programs) program = program.in_folder(folder_);
    run_worker(std::move(placed), events);
  } catch (...) {
    remove_abandoned_folders(plan.reference_folder);  // a worker that is killed leaves its own
    throw;
  }
}

}  // namespace paceline
