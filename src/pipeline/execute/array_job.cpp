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
#include "store/store.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

constexpr double longest_pause_seconds = 30;  // between two questions to Slurm
constexpr double longest_silence_seconds = 600;

// Only built-in benchmarks are known without a build, which must wait for a node.
double expected_rows(const Request& request, Context& context) {
  constexpr double guessed_rows_per_operand = 4;
  const std::vector<Operand> operands = read_operands(request);
  const auto is_command = [](const Operand& each) { return each.kind == Operand::Kind::command; };
  if (std::ranges::all_of(operands, is_command)) return static_cast<double>(operands.size());
  const auto is_built_in = [](const Operand& each) { return each.kind == Operand::Kind::built_in; };
  if (!std::ranges::all_of(operands, is_built_in)) {
    return guessed_rows_per_operand * static_cast<double>(operands.size()) *
           count_combinations(parse_axes(request.params));
  }
  Workshop workshop(context, request);
  std::set<std::string> rows;
  for (const SelectedCase& each : select_cases(workshop).cases) rows.insert(each.id.row());
  return static_cast<double>(rows.size());
}

// The square root keeps both the number of jobs and each one's length small.
int array_size(Errand errand, Context& context) {
  if (errand.kind == Errand::Kind::bisect) return 1;
  const double rows = expected_rows(*errand.requests().back(), context);
  if (errand.request.venue.slurm_jobs > 0) return errand.request.venue.slurm_jobs;
  if (errand.kind == Errand::Kind::probe) return 1;  // its ceilings are of one node
  return static_cast<int>(std::clamp<double>(std::ceil(std::sqrt(rows)), 1, most_array_jobs));
}

// A login shell, since that is where `module` is defined.
std::string job_script(const Errand& errand, const std::string& secrets, const ArrayFolder& folder,
                       const Context& context) {
  const std::string& setup = errand.request.venue.setup;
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
  return fmt::format("{}{} && {} && exec {}\n", start, shell_line({"cd", fs::current_path()}),
                     shell_line({"export", secrets}), shell_line(server));
}

void submit_errand(Errand errand, const ArrayFolder& folder, const Address& address,
                   Context& context) {
  errand.jobs = array_size(errand, context);
  fs::create_directories(folder.path);
  save_named_sources(errand, folder.path, context);
  const SealedErrand sealed = seal_errand(errand);
  write_file(folder.errand(), sealed.bytes);
  // The script holds the secrets, so it is a file in memory only. sbatch takes its own copy.
  const Descriptor memory(memfd_create("job.sh", MFD_CLOEXEC));
  const fs::path script = fmt::format("/proc/{}/fd/{}", getpid(), memory.get());
  write_file(script, job_script(errand, sealed.variable, folder, context));
  for (int job = 0; job < errand.jobs; ++job) write_file(folder.events(job), "");
  const JobArray array =
      submit_array(script, folder.path, errand.jobs, address, errand.request.venue);
  try {
    write_file(folder.id(), array.text());
  } catch (const UserError&) {
    cancel_jobs(array);  // nothing could find them again
    throw;
  }
  context.console().note(fmt::format("submitted Slurm job {}{}, an array of {}", array.id,
                                     array.cluster.empty() ? "" : " on cluster " + array.cluster,
                                     errand.jobs));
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
        collector.judge_jobs(*states, timeout);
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

ArrayFolder folder_of_array(const Errand& errand, const Address& address, const Context& context) {
  return {Workdir::slurm_jobs_in(context.workdir_root()) / digest(errand.ticket + address.label)};
}

}  // namespace

Ending perform_in_array(const Errand& errand, const Address& address, Context& context,
                        const EventSink& events) {
  context.workdir();
  const ArrayFolder folder = folder_of_array(errand, address, context);
  const bool is_new = !fs::exists(folder.id());
  std::optional<ArrayCollector> collector;
  try {
    if (is_new) submit_errand(errand, folder, address, context);
    const JobArray array = JobArray::parse(read_file(folder.id()));
    events(event::Submitted{});
    if (is_new && errand.request.detach) return Ending::detached;

    collector.emplace(folder, array, context.workdir().area(Area::logs), events);
    collector->read_events();
    if (errand.request.detach && !collector->is_over()) return Ending::detached;
    await_array(*collector, array, errand.request.timeout, events);
    if (errand.kind != Errand::Kind::build) collector->fail_what_is_missing();
    Store::commit_added_cases();
  } catch (const LinkLost&) {
    throw;  // the jobs go on, for --resume
  } catch (const Interrupted&) {
    if (collector) collector->read_events();
    abandon_array(folder);
    throw;
  } catch (...) {
    // If it is the store that fails, what the jobs have measured waits for --resume.
    const bool can_resume = errand.kind == Errand::Kind::run || errand.kind == Errand::Kind::ab;
    const bool may_hold_results = collector ? collector->has_begun() : !is_new;
    if (!can_resume || !may_hold_results) abandon_array(folder);
    throw;
  }
  remove_array_folder(folder);
  return Ending::finished;
}

void abandon_arrays(const std::string& request, Context& context) {
  if (request.empty() || !fs::exists(Workdir::slurm_jobs_in(context.workdir_root()))) return;
  const Json stored = parse_json(request, "the stored request");
  if (!stored.contains("errand")) return;
  const auto errand = stored.at("errand").get<Errand>();
  for (const Address& address : addresses_of(errand.request.venue)) {
    if (address.kind == Address::Kind::slurm)
      abandon_array(folder_of_array(errand, address, context));
  }
}

}  // namespace paceline
