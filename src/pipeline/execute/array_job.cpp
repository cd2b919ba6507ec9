#include "pipeline/execute/array_job.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "model/error.hpp"
#include "pipeline/execute/array_collector.hpp"
#include "pipeline/prepare/named_sources.hpp"
#include "pipeline/resolve/operands.hpp"
#include "pipeline/resolve/selection.hpp"
#include "process/interrupt.hpp"
#include "remote/shell.hpp"
#include "remote/slurm.hpp"
#include "request/job_migration.hpp"
#include "store/store.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

constexpr double longest_pause_seconds = 30;  // between two questions to Slurm
constexpr double longest_silence_seconds = 600;

// The cases of most kinds are known only after a build, which must wait for a node.
double expected_rows(const Request& request, Context& context) {
  constexpr double guessed_rows_per_operand = 4;
  const std::vector<Operand> operands = read_operands(request, context.workdir_root());
  const auto is_known = [](const Operand& each) {
    return each.kind->traits.lists_without_building;
  };
  if (!std::ranges::all_of(operands, is_known)) {
    return guessed_rows_per_operand * static_cast<double>(operands.size()) *
           count_combinations(parse_axes(request.params));
  }
  BuildContext listing(context, request);
  std::set<std::string> rows;
  for (const Selection selection = select_cases(listing);
       const CaseGroup& group : selection.groups) {
    for (const CaseId& id : group.cases) rows.insert(id.row());
  }
  return static_cast<double>(rows.size());
}

// The square root keeps both the number of jobs and each one's length small.
int array_size(const Job& job, Context& context) {
  if (job.is<BisectWork>()) return 1;
  const double rows = expected_rows(job.requests().back(), context);
  if (job.request.remote.slurm_jobs > 0) return job.request.remote.slurm_jobs;
  if (job.is<RunWork>() && std::get<RunWork>(job.work).is_probe)
    return 1;  // its ceilings are of one node
  return static_cast<int>(std::clamp<double>(std::ceil(std::sqrt(rows)), 1, most_array_jobs));
}

// A login shell, since that is where `module` is defined.
std::string job_script(const Job& job, const std::string& secrets, const ArrayFolder& folder,
                       const Context& context) {
  const std::string& setup = job.request.remote.setup;
  const std::string start =
      setup.empty()
          ? "#!/bin/sh\n"
          : fmt::format(
                "#!/bin/bash -l\neval {} || {{ echo \"--setup exited with $?\" >&2; exit 1; }}\n",
                shell_line({setup}));
  const Strings server{fs::read_symlink("/proc/self/exe"),
                       "serve",
                       "--workdir",
                       context.workdir_root(),
                       "--job",
                       folder.path};
  return fmt::format("{}{} && {} && exec {}\n", start, shell_line({"cd", job.request.folder()}),
                     shell_line({"export", secrets}), shell_line(server));
}

void submit_job(Job job, const ArrayFolder& folder, const Address& address, Context& context) {
  job.array_size = array_size(job, context);
  fs::create_directories(folder.path);
  save_named_sources(job, folder.path, context);
  const SealedJob sealed = seal_job(job);
  write_file(folder.job_file(), sealed.bytes);
  // The script holds the secrets, so it is a file in memory only. sbatch takes its own copy.
  const Descriptor memory(memfd_create("job.sh", MFD_CLOEXEC));
  const fs::path script = fmt::format("/proc/{}/fd/{}", getpid(), memory.get());
  write_file(script, job_script(job, sealed.variable, folder, context));
  for (int task = 0; task < job.array_size; ++task) write_file(folder.events(task), "");
  const JobArray array =
      submit_array(script, folder.path, job.array_size, address, job.request.remote);
  try {
    write_file(folder.id(), array.text());
  } catch (const UserError&) {
    cancel_jobs(array);  // nothing could find them again
    throw;
  }
  context.console().note(fmt::format("submitted Slurm job {}{}, an array of {}", array.id,
                                     array.cluster.empty() ? "" : " on cluster " + array.cluster,
                                     job.array_size));
}

// Files are read more often than Slurm is asked, and both less often as time passes.
void await_array(ArrayCollector& collector, const JobArray& array, double timeout,
                 const EventSink& events) {
  const Clock::time_point start = Clock::now();
  Clock::time_point asked = start;
  Clock::time_point answered = start;
  for (collector.read_events(); !collector.is_over(); collector.read_events()) {
    const double pause = std::clamp(seconds_since(start) / 5, 2.0, longest_pause_seconds);
    if (seconds_since(asked) > pause) {
      asked = Clock::now();
      if (const auto states = array_states(array)) {
        collector.judge_tasks(*states, timeout);
        answered = Clock::now();
      } else if (seconds_since(answered) > longest_silence_seconds) {
        throw LinkLost("Slurm does not answer");
      }
    }
    events(event::Idle{});
    sleep_unless_interrupted(pause / 10);
  }
}

void remove_array_folder(const ArrayFolder& folder) {
  std::error_code still_open;  // on NFS, by a job that is ending
  fs::remove(folder.id(), still_open);
  fs::remove_all(folder.path, still_open);
  fs::remove(folder.path.parent_path(), still_open);
}

void abandon_array(const ArrayFolder& folder) {
  if (fs::exists(folder.id())) cancel_jobs(JobArray::parse(read_file(folder.id())));
  remove_array_folder(folder);
}

ArrayFolder folder_of_array(const Job& job, const Address& address, const Context& context) {
  return {Workdir::slurm_jobs_in(context.workdir_root()) / digest(job.id + address.label)};
}

}  // namespace

Ending perform_in_array(const Job& job, const Address& address, Context& context,
                        const EventSink& events) {
  context.workdir();
  const ArrayFolder folder = folder_of_array(job, address, context);
  const bool is_new = !fs::exists(folder.id());
  std::optional<ArrayCollector> collector;
  try {
    if (is_new) submit_job(job, folder, address, context);
    const JobArray array = JobArray::parse(read_file(folder.id()));
    events(event::Submitted{});
    if (is_new && job.request.detach) return Ending::detached;

    collector.emplace(folder, array, context.workdir().area(Area::logs), events);
    collector->read_events();
    if (job.request.detach && !collector->is_over()) return Ending::detached;
    await_array(*collector, array, job.request.timeout, events);
    if (!job.is<BuildWork>()) collector->fail_what_is_missing();
    Store::commit_added_cases();
  } catch (const LinkLost&) {
    throw;  // the jobs go on, for --resume
  } catch (const Interrupted&) {
    if (collector) collector->read_events();
    abandon_array(folder);
    throw;
  } catch (...) {
    // If it is the store that fails, what the jobs have measured waits for --resume.
    const bool can_resume = job.is<RunWork>() || job.is<AbWork>();
    const bool may_hold_results = collector ? collector->has_begun() : !is_new;
    if (!can_resume || !may_hold_results) abandon_array(folder);
    throw;
  }
  remove_array_folder(folder);
  return Ending::finished;
}

void abandon_arrays(const std::string& request, Context& context) {
  if (request.empty() || !fs::exists(Workdir::slurm_jobs_in(context.workdir_root()))) return;
  const Job job = upgraded_resumption(parse_json(request, "the stored request")).at("job");
  for (const Address& address : addresses_of(job.request.remote)) {
    if (address.kind == Address::Kind::slurm) abandon_array(folder_of_array(job, address, context));
  }
}

}  // namespace paceline
