#include "pipeline/execute/pushing_host.hpp"

#include <algorithm>
#include <mutex>

#include "dependencies/program_files.hpp"
#include "drivers/driver.hpp"
#include "pipeline/execute/mirror.hpp"
#include "pipeline/resolve/operands.hpp"
#include "protocol/codec.hpp"
#include "remote/remote_machine.hpp"
#include "remote/uploads.hpp"
#include "toolchains/cross.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

constexpr const char* emulated_flag =
    "it ran under an emulator, so its time says nothing about the hardware";

std::string folder_name_for(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  return !name.empty() && name.size() < 100 && std::ranges::all_of(name, is_plain)
             ? name
             : file_name_for(name);
}

// SUITE/NAME. A benchmark of no suite counts as one of the suite `own`.
std::string place_of_benchmark(const std::string& benchmark) {
  const Strings parts = split(benchmark, '/');
  if (parts.size() < 2) return "own/" + folder_name_for(benchmark);
  return folder_name_for(parts[0]) + "/" + folder_name_for(parts[1]);
}

class PushingHost : public Host {
 public:
  PushingHost(const RemoteMachine& remote, CrossSetup setup, Request request, Context& context)
      : remote_(&remote),
        setup_(std::move(setup)),

        request_(std::move(request)),
        context_(&context),
        mirror_(remote, "programs", request_.folder(), context.workdir_root()) {}

  std::string answer(const Query& local) override {
    const std::lock_guard lock(mutex_);  // devices are asked for in parallel
    Query query = local;
    pack_program(query.program, remote_->own_folder() / "asked");
    return relay_answer(shipped_worker().with({"ask"}), query_to_line(query) + "\n", *remote_);
  }

  void measure(const Plan& plan, const EventSink& events) override {
    const std::string line = plan_to_line(packed_plan(plan)) + "\n";
    const bool is_emulated = !setup_.emulator.empty();
    if (is_emulated && !plan.pairs.empty()) events(event::Warning{emulated_flag});
    relay_events(shipped_worker().with({"measure"}), line, *remote_,
                 context_->workdir().area(Area::logs), [&](Event event) {
                   auto* measured = std::get_if<event::Measured>(&event);
                   if (is_emulated && measured != nullptr && measured->result.status == Status::ok)
                     measured->result.doubts.push_back({emulated_flag});
                   events(std::move(event));
                 });
  }

  Settings identify_own_programs(const std::vector<Program>& programs) override {
    return identify_remote_programs(programs, *remote_);
  }

  void upload(const Plan& plan) override {
    packed_plan(plan);
    shipped_worker();
  }

 private:
  bool is_foreign() const { return !setup_.target.cxx.empty(); }

  SharedLibraries libraries_for(const fs::path& file, const Program& program) const {
    if (is_foreign())
      return foreign_libraries_of(file, Command{{setup_.target.cxx}}.with(setup_.target.flags));
    const Command start = program.in_folder(request_.build.folder).command;
    return program.slow_start ? libraries_and_plugins_of(file, start) : libraries_of(file, start);
  }

  Strings pack_executable(const fs::path& file, const fs::path& folder, const Program& program) {
    const fs::path there = folder / remote_->numbered(name_for_own(file)) / file.filename();
    uploads_[there] = fs::canonical(file);
    if (!is_elf_file(file)) return {there};
    const Command emulator{setup_.emulator};
    if (setup_.target.has_ndk) return emulator.with({there}).argv;
    const SharedLibraries libraries = libraries_for(file, program);
    const bool uses_remote_driver = program.slow_start && setup_.emulator.empty();
    const Strings start = uses_remote_driver ? pack_device_libraries(libraries, *remote_, uploads_)
                                             : pack_libraries(libraries, *remote_, uploads_);
    return emulator.with(start).with({there}).argv;
  }

  // What was built lies in the workdir, and a manifest's own files in the command's directory.
  void pack_argument(std::string& word, const fs::path& directory) {
    const auto lies_in = [&](const fs::path& folder) {
      return word.starts_with(folder.string() + "/");
    };
    if (lies_in(context_->workdir_root()) || lies_in(directory)) {
      mirror_.add_file(word);
      word = mirror_.place_of(word);
    } else {
      mirror_.add_named_files(word, directory);
    }
  }

  // The run's record names the adapter that was chosen here.
  void pack_ur_adapter(Settings& environment) {
    const auto chosen = environment.find(ur_adapter_variable);
    if (chosen == environment.end() || !fs::is_regular_file(chosen->second)) return;
    const fs::path file = chosen->second;
    chosen->second = remote_->own_folder() / remote_->numbered("adapters") / name_for_own(file) /
                     file.filename();
    uploads_[chosen->second] = fs::canonical(file);
  }

  void pack_program(Program& program, const fs::path& folder) {
    Command& command = program.command;
    const fs::path directory =
        command.directory.empty() ? request_.folder() : fs::path(command.directory);
    if (!command.directory.empty() && projects_.insert(directory).second)
      mirror_.add_project(directory, false);
    const fs::path file = directory / command.argv.front();
    const bool is_remote_tool =
        driver_of(program).runs_any_command &&
        (command.argv.front().find('/') == std::string::npos ||
         file.string().starts_with("/usr/") || file.string().starts_with("/bin/"));

    Strings arguments(command.argv.begin() + 1, command.argv.end());
    for (std::string& word : arguments) pack_argument(word, directory);
    for (std::string& word : program.reading.check_command) pack_argument(word, directory);
    pack_argument(program.reading.file, directory);
    mirror_.add_named_files(program.prepare, directory);
    command.argv.resize(1);
    if (!is_remote_tool && fs::is_regular_file(file)) {
      command.argv = pack_executable(file, folder, program);
      program.launched = command.argv.back();
    }
    command = command.with(arguments);
    pack_ur_adapter(command.environment);
    command.directory = mirror_.place_of(directory);
    if (std::string& prefix = program.reference_prefix; fs::path(prefix).is_absolute())
      prefix = remote_->own_folder() / "references" / fs::path(prefix).filename();
  }

  Plan packed_plan(Plan plan) {
    std::vector<const Task*> tasks;
    tasks.reserve(plan.tasks.size() + 2 * plan.pairs.size());
    for (const Task& task : plan.tasks) tasks.push_back(&task);
    for (const Pair& pair : plan.pairs) tasks.insert(tasks.end(), {&pair.base, &pair.next});
    std::set<std::size_t> packed;
    for (const Task* task : tasks) {
      for (const auto& [name, value] : task->id.params) {
        if (const auto* text = std::get_if<std::string>(&value))
          mirror_.add_named_files(*text, ".");
      }
      if (!packed.insert(task->program).second) continue;
      Program& program = plan.programs.at(task->program);
      const std::string name = driver_of(program).uses_harness
                                   ? task->id.benchmark
                                   : fs::path(program.executable()).filename().string();
      pack_program(program, remote_->root / (request_.place.empty() ? place_of_benchmark(name)
                                                                    : request_.place));
    }
    plan.log_folder = remote_->own_folder() / "logs";
    plan.reference_folder = remote_->own_folder() / "references";
    return plan;
  }

  fs::path local_worker() {
    if (!is_foreign()) return own_folder() / "paceline-worker";
    Console& console = context_->console();
    const Descriptor machine_lock = lock_for_building(request_, console);
    fs::path worker = build_worker_for(
        setup_.target, context_->workdir(), [&](std::size_t done, std::size_t total) {
          if (done == 1) console.begin("building paceline-worker for " + remote_->shell->label());
          if (done > 0) console.progress(static_cast<double>(done), static_cast<double>(total), "");
        });
    console.clear();
    return worker;
  }

  // Uploads all that is packed.
  Command shipped_worker() {
    if (worker_.empty())
      worker_ = pack_executable(local_worker(), remote_->own_folder() / "worker", {});
    uploads_.merge(mirror_.uploads());
    upload_files(std::exchange(uploads_, {}), *remote_);
    return {.argv = worker_, .directory = mirror_.place_of(".")};
  }

  const RemoteMachine* remote_;
  CrossSetup setup_;
  Request request_;
  Context* context_;
  Mirror mirror_;
  std::set<fs::path> projects_;
  Uploads uploads_;  // not yet shipped
  Strings worker_;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Host> make_pushing_host(const RemoteMachine& remote, const CrossSetup& setup,
                                        const Request& request, Context& context) {
  return std::make_unique<PushingHost>(remote, setup, request, context);
}

Strings places_of_request(const Request& request, const Context& context) {
  if (!request.place.empty()) return {request.place};
  Strings places;
  for (const Operand& operand : read_operands(request, context.workdir_root())) {
    for (const std::string& name : operand.kind->remote_places(operand))
      places.push_back(has_text(name, "/") ? place_of_benchmark(name) : folder_name_for(name));
  }
  return places;
}

}  // namespace paceline
