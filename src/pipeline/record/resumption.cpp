#include "pipeline/record/resumption.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "model/error.hpp"
#include "pipeline/record/stored_job.hpp"
#include "request/job_migration.hpp"
#include "request/options.hpp"
#include "store/store.hpp"
#include "toolchains/file_state.hpp"

namespace paceline {
namespace {

// What the store or the workdir holds of an unfinished command.
struct Candidate {
  Json stored;
  std::optional<RunId> id;
};

Candidate stored_candidate(Store& store, RunId id) {
  const std::string text = store.request(id);
  if (text.empty()) {
    throw UserError(
        "run {} cannot be resumed: it was not measured by `paceline run`, or a later run has taken "
        "its place",
        id);
  }
  return {upgraded_resumption(parse_json(text, "the stored request")), id};
}

fs::path start_file(const Context& context) {
  return context.workdir_root() / "paceline-starting.json";
}

// Another command may remove the file at any moment.
std::optional<Json> remembered_start(const Context& context) {
  try {
    return upgraded_resumption(parse_json(read_file(start_file(context)), start_file(context)));
  } catch (const UserError&) {
    return std::nullopt;
  }
}

std::string job_id_in(const Json& start) {
  return start.at("job").get<Job>().id;
}

Json resumption_json(const Resumption& resumption) {
  Json json = {{"directory", resumption.directory},
               {"builds", resumption.builds},
               {"done", resumption.done},
               {"installation", resumption.installation}};
  store_job(resumption.job, json);
  return json;
}

bool is_same_command(const Job& one, const Job& other) {
  return std::string_view(command_of(one)) == command_of(other);
}

Candidate newest_unfinished(Store& store, const Job& given, const Context& context) {
  const bool has_operands = !given.request.whats.empty();
  const auto fits = [&](const Json& stored) {
    const JobToResume job(stored, given);
    return is_same_command(job.with_gaps(), given) && (!has_operands || job.is_repeated());
  };
  const std::vector<RunEntry> entries = store.entries();
  if (const auto start = remembered_start(context); start && fits(*start)) {
    // A command that is killed just as it enters the store is in both.
    const std::string job_id = job_id_in(*start);
    const auto is_stored = [&](const RunEntry& entry) {
      return store.request(entry.id).find(job_id) != std::string::npos;
    };
    if (std::ranges::none_of(entries, is_stored)) return {*start, std::nullopt};
  }
  for (const RunEntry& entry : entries) {
    if (entry.about.complete || store.request(entry.id).empty()) continue;
    if (Candidate each = stored_candidate(store, entry.id); fits(each.stored)) return each;
  }
  throw UserError("there is no unfinished run{} to resume; `paceline runs` lists them",
                  has_operands ? " with these operands and options" : "");
}

// One comparison has one margin and one metric.
bool keeps_judging(const Judging& given, const Judging& stored) {
  return (!given.margin || given.margin == stored.margin.value_or(default_margin)) &&
         (given.metric.empty() || given.metric == stored.metric);
}

void take_verdict_options(const VerdictOptions& given, VerdictOptions& stored) {
  if (!given.fail_on.empty()) stored.fail_on = given.fail_on;
  if (!given.compares.empty()) stored.compares = given.compares;
  if (given.judging.margin) stored.judging.margin = given.judging.margin;
  if (!given.judging.metric.empty()) stored.judging.metric = given.judging.metric;
}

// Those that name no stored run are files, and lie where the command was typed.
void anchor_compared_files(Strings& references, const fs::path& typed_in, Store& store) {
  for (std::string& reference : references) {
    if (reference.starts_with("./") || !store.find(reference)) reference = typed_in / reference;
  }
}

}  // namespace

std::string this_installation() {
  return stat_signature({"/proc/self/exe"});
}

std::string resumption_text(const Resumption& resumption) {
  return dump_json(resumption_json(resumption));
}

const char* command_of(const Job& job) {
  return job.is<AbWork>() ? "ab" : "run";
}

void remember_start(const Resumption& resumption, const Record& header, Context& context) {
  Json json = resumption_json(resumption);
  json["header"] = header_to_json(header);
  context.workdir();
  write_file(start_file(context), dump_json(json));
}

void forget_start(const Resumption& resumption, Context& context) {
  const std::optional<Json> start = remembered_start(context);
  if (start && job_id_in(*start) == resumption.job.id) fs::remove(start_file(context));
}

Unfinished find_unfinished(const std::string& reference, const Job& given, Context& context) {
  Store store(context.workdir().store_file());
  const auto [stored, id] = reference.empty() ? newest_unfinished(store, given, context)
                                              : stored_candidate(store, store.resolve(reference));
  const JobToResume former(stored, given);
  const std::string name = id ? fmt::format("run {}", *id) : "the unfinished run";
  if (!is_same_command(former.with_gaps(), given)) {
    throw UserError("{} is resumed by `paceline {} --resume {}`", name,
                    command_of(former.with_gaps()), reference);
  }
  if (!(given.request.whats.empty() ? former.agrees() : former.is_repeated()) ||
      (given.is<AbWork>() &&
       !keeps_judging(given.verdicts.judging, former.with_gaps().verdicts.judging))) {
    throw UserError("{} had other operands or options; give --resume alone, or with the same ones",
                    name);
  }
  Unfinished found{
      {former.restored(name), stored.at("directory"), stored.at("builds").get<Settings>(),
       stored.value("done", Strings()), stored.value("installation", "")},
      id};
  if (!id) found.record = record_from_json(stored.at("header"));
  Job& job = found.resumption.job;
  const fs::path typed_in = found.resumption.directory;
  if (!fs::is_directory(typed_in))
    throw UserError("{} began in {}, which is gone", name, typed_in.string());
  if (typed_in != fs::current_path()) anchor_compared_files(job.verdicts.compares, typed_in, store);
  take_verdict_options(given.verdicts, job.verdicts);
  job.change_requests([&](Request& request) {
    take_resumed_options(given.request, request);
    if (typed_in != fs::current_path()) request.set_folder(typed_in);
  });
  return found;
}

}  // namespace paceline
