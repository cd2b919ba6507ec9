#include "remote/slurm.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <set>

#include "formats/scan.hpp"
#include "model/error.hpp"
#include "process/child.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

constexpr double slurm_answer_seconds = 120;

// gres=gpu:1 means --gres=gpu:1, and '-A lab' is two words. A long option's value may have blanks.
Strings sbatch_words(const std::string& option) {
  const std::string text = option.starts_with('-') ? option : "--" + option;
  const bool is_one_word = text.find('=') < text.find(' ') && text.find(" -") == std::string::npos;
  return is_one_word ? Strings{text} : shell_words(text);
}

bool decides_sharing(const std::string& word) {
  return word.starts_with("--exclusive") || word == "--oversubscribe" || word == "-s";
}

// A job that waits for one of these reasons does not start until someone acts.
bool is_dead_end(const std::string& reason) {
  const std::string lower = lower_case(reason);
  const Strings signs{"held",
                      "never",
                      "invalid",
                      "badconstraints",
                      "perjob",
                      "partitionconfig",
                      "partitionnodelimit",
                      "partitiontimelimit"};
  return std::ranges::any_of(signs, [&](const std::string& sign) { return has_text(lower, sign); });
}

JobState job_state(const std::string& state, const std::string& reason) {
  using Kind = JobState::Kind;
  const std::set<std::string> ended{"COMPLETED", "CANCELLED", "FAILED",
                                    "TIMEOUT",   "NODE_FAIL", "PREEMPTED",
                                    "BOOT_FAIL", "DEADLINE",  "OUT_OF_MEMORY"};
  const std::string text = reason.empty() || reason == "None" ? state : state + " (" + reason + ")";
  if (ended.contains(state)) return {Kind::ended, text};
  if (state == "RUNNING") return {Kind::running, text};
  const bool is_queued = state == "CONFIGURING" || (state == "PENDING" && !is_dead_end(reason));
  return {is_queued ? Kind::waiting : Kind::stuck, text};
}

// The user's defaults are filters, which would hide the array or name another cluster's.
Command command_about(const JobArray& array, const std::string& program) {
  Command command{{"env"}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name = split(*entry, '=').front();
    if (name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SLURM_CLUSTERS")
      command = command.with({"-u", name});
  }
  command.argv.push_back(program);
  return array.cluster.empty() ? command : command.with({"--clusters=" + array.cluster});
}

}  // namespace

JobArray JobArray::parse(const std::string& text) {
  const Strings fields = split(text + ";", ';');
  return {fields.at(0), fields.size() > 1 ? fields[1] : ""};
}

std::string JobArray::text() const {
  return cluster.empty() ? id : id + ";" + cluster;
}

JobArray submit_array(const fs::path& script, const fs::path& folder, int jobs,
                      const Address& address, const RemoteOptions& options) {
  if (!find_program("sbatch"))
    throw UserError("there is no sbatch; run paceline on the cluster's login node");
  // Of the user's defaults, these two would keep sbatch waiting and send a job's errors elsewhere.
  Command sbatch{.argv = {"env", "-u", "SBATCH_WAIT", "-u", "SBATCH_ERROR", "sbatch", "--parsable",
                          "--job-name=paceline", "--nodes=1"},
                 .directory = options.folder};
  if (!address.place.empty()) sbatch.argv.push_back("--partition=" + address.place);
  for (const std::string& option : options.slurm_options)
    sbatch = sbatch.with(sbatch_words(option));
  if (std::ranges::none_of(sbatch.argv, decides_sharing)) sbatch.argv.emplace_back("--exclusive");
  const Finished submitted = run_tool(
      sbatch.with({fmt::format("--array=0-{}", jobs - 1), "--open-mode=append",
                   "--output=" + replace_all(folder.string(), "%", "%%") + "/%a.out", script}),
      after_seconds(slurm_answer_seconds));
  JobArray array = JobArray::parse(last_line(submitted.output));
  if (submitted.exit.ok() && is_digits(array.id)) return array;
  throw UserError("Slurm refuses the job: {}", trim(submitted.errors));
}

std::optional<std::map<int, JobState>> array_states(const JobArray& array) {
  const Finished listed = run_tool(command_about(array, "squeue")
                                       .with({"--noheader", "--array", "--all", "--states=all",
                                              "--jobs=" + array.id, "--format=%K|%T|%r"}),
                                   after_seconds(slurm_answer_seconds));
  if (!listed.exit.ok() && !has_text(listed.errors, "Invalid job id")) return std::nullopt;
  std::map<int, JobState> states;
  for (const std::string& line : split(listed.output, '\n')) {
    const Strings fields = split(line, '|');
    if (fields.size() == 3 && is_digits(fields[0]))
      states[std::stoi(fields[0])] = job_state(fields[1], fields[2]);
  }
  return states;
}

void cancel_jobs(const JobArray& array, std::optional<int> index) {
  const ExitDelay slow_controller;
  const std::string jobs = index ? fmt::format("{}_{}", array.id, *index) : array.id;
  const Spawned scancel = spawn(command_about(array, "scancel").with({jobs}), {}, SIGKILL);
  waitpid(scancel.id, nullptr, 0);
}

}  // namespace paceline
