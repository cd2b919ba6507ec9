#include "jobs/run_job.hpp"

#include <nlohmann/json.hpp>
#include <unordered_set>

#include "build/file_state.hpp"
#include "formats/json.hpp"
#include "hosts/local.hpp"
#include "jobs/workload.hpp"
#include "model/error.hpp"
#include "store/store.hpp"

namespace paceline {
namespace {

struct StoredRun {
  RunId id;
  Run run;
};

class RunRecorder : public Listener {
 public:
  RunRecorder(StoredRun& stored, Store& store, const Plan& plan, Console& console)
      : stored_(&stored), store_(&store), plan_(&plan), console_(&console) {}

  void on_machine(const Machine& machine) override {
    stored_->run.about.machines[local_machine] = machine;
    store_->update(stored_->id, Run{stored_->run.about});
  }
  void on_start(std::size_t index) override {
    current_ = index;
    on_wait();
  }
  void on_result(std::size_t /*index*/, const Result& result) override {
    store_->add(stored_->id, result);
    stored_->run.results.push_back(result);
  }
  void on_wait() override {
    if (!console_->is_due()) return;
    console_->progress(static_cast<double>(current_), static_cast<double>(plan_->tasks.size()),
                       plan_->tasks.at(current_).id.name());
  }

 private:
  StoredRun* stored_;
  Store* store_;
  const Plan* plan_;
  Console* console_;
  std::size_t current_ = 0;
};

// An executable that paceline built is named by its content; others are known by their files.
Settings build_identities(const Workload& workload) {
  Settings identities;
  for (const Task& task : workload.tasks) {
    const Program& program = workload.programs[task.program];
    if (program.driver == command_driver) continue;
    std::string& identity =
        identities[CaseId{task.id.benchmark, {}, task.id.backend, task.id.variant}.name()];
    const std::string& executable = program.command.argv.front();
    if (identity.empty())
      identity = program.reference_prefix.empty() ? FileDigests().of(executable) : executable;
  }
  return identities;
}

// Measures the cases that the run does not hold yet.
void complete_run(StoredRun& stored, Workload workload, const Request& request, Store& store,
                  Context& context) {
  std::unordered_set<std::string> finished;
  for (const Result& result : stored.run.results) finished.insert(result.id.name());
  std::erase_if(workload.tasks,
                [&](const Task& task) { return finished.contains(task.id.name()); });

  Plan plan = empty_plan(request, context);
  plan.programs = std::move(workload.programs);
  plan.tasks = std::move(workload.tasks);
  RunRecorder recorder(stored, store, plan, context.console());
  for (const Result& failure : workload.failures) {
    if (finished.insert(failure.id.name()).second) recorder.on_result(0, failure);
  }
  try {
    if (!plan.tasks.empty())
      context.console().begin("measuring " + counted(plan.tasks.size(), "case"));
    measure_locally(plan, recorder);
    stored.run.about.complete = true;
  } catch (const Interrupted&) {
    context.console().note("interrupted; `paceline run --resume` measures the rest");
  }
  context.console().clear();
  store.finish(stored.id, Run{stored.run.about});
}

struct Resumption {
  Request request;
  std::string directory;
  Settings builds;
};

Resumption read_resumption(Store& store, RunId id) {
  const std::string text = store.request(id);
  if (text.empty())
    throw UserError("run {} was not measured by `paceline run`, and cannot be resumed", id);
  const Json json = parse_json(text, "the stored request");
  return {request_from_text(json.at("request").dump()), json.at("directory"), json.at("builds")};
}

RunId newest_unfinished(Store& store, const Request& request) {
  for (const RunEntry& entry : store.entries()) {
    if (entry.about.complete || entry.is_comparison || store.request(entry.id).empty()) continue;
    if (request.whats.empty() ||
        request_identity(read_resumption(store, entry.id).request) == request_identity(request)) {
      return entry.id;
    }
  }
  throw UserError("there is no unfinished run{} to resume; `paceline runs` lists them",
                  request.whats.empty() ? "" : " with these operands and options");
}

// Operands and flags were typed in the run's own folder.
class InDirectory {
 public:
  explicit InDirectory(const fs::path& directory) { fs::current_path(directory); }
  InDirectory(const InDirectory&) = delete;
  InDirectory& operator=(const InDirectory&) = delete;
  ~InDirectory() {
    std::error_code gone;
    fs::current_path(before_, gone);
  }

 private:
  fs::path before_ = fs::current_path();
};

}  // namespace

Run measure_run(const Request& request, const std::string& save_name, Context& context) {
  Workload workload = prepare_workload(request, context);
  if (workload.tasks.empty() && workload.failures.empty()) {
    throw UserError("none of the cases can run here; `paceline doctor` says what is missing");
  }
  Run run{context.provenance(request, save_name)};
  run.about.toolchain = workload.toolchain;
  if (!workload.revision.empty()) run.about.revision = workload.revision;

  Store store(context.workdir().store_file());
  const Json resumption{{"request", Json::parse(request_to_text(request))},
                        {"directory", fs::current_path().string()},
                        {"builds", build_identities(workload)}};
  StoredRun stored{store.begin(run, dump_json(resumption)), run};
  complete_run(stored, std::move(workload), request, store, context);
  return std::move(stored.run);
}

Run resume_run(const std::string& reference, const Request& request, const std::string& save_name,
               Context& context) {
  Store store(context.workdir().store_file());
  const RunId id = reference.empty() ? newest_unfinished(store, request) : store.resolve(reference);
  Resumption resumption = read_resumption(store, id);
  const std::string given = request_identity(request);
  if (given != request_identity({}) && given != request_identity(resumption.request)) {
    throw UserError(
        "run {} had other operands or options; give --resume alone, or with the same ones", id);
  }
  if (request.budget > 0) resumption.request.budget = request.budget;
  if (request.timeout != default_timeout_seconds) resumption.request.timeout = request.timeout;
  resumption.request.no_rebuild = resumption.request.no_rebuild || request.no_rebuild;

  store.claim(id);
  StoredRun stored{id, std::get<Run>(store.load(id))};
  stored.run.about.complete = false;
  if (!save_name.empty()) stored.run.about.name = save_name;
  const InDirectory in_directory(resumption.directory);
  Workload workload = prepare_workload(resumption.request, context);
  for (const auto& [name, identity] : build_identities(workload)) {
    if (!resumption.builds.contains(name) || resumption.builds.at(name) == identity) continue;
    throw UserError(
        "{} has changed since run {} began, and one run must not mix two builds; start a new one",
        name, id);
  }
  complete_run(stored, std::move(workload), resumption.request, store, context);
  return std::move(stored.run);
}

Strings tour_whats() {
  return {"stream/triad/n=1Ki,16Mi/type=f64", "reduction/loaded/n=32/type=f32",
          "polybench/gemm/n=256/type=f32"};
}

}  // namespace paceline
