#include "pipeline/record/recording.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "formats/result_json.hpp"
#include "model/error.hpp"
#include "model/masking.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/git.hpp"

namespace paceline {

std::string on_machine_text(const std::string& label) {
  return label == local_machine ? "" : " on " + label;
}

Recording::Recording(Job job, Record header, Context& context)
    : context_(&context),
      record_(with_secrets_masked(std::move(header))),
      state_{std::move(job), fs::current_path()},
      addresses_(addresses_of(state_.job.request.remote)) {
  state_.job.id = new_job_id();
}

Recording::Recording(Unfinished unfinished, const std::string& save_name, Context& context)
    : context_(&context),
      id_(unfinished.id),
      record_(with_secrets_masked(std::move(unfinished.record))),
      state_(std::move(unfinished.resumption)),
      addresses_(addresses_of(state_.job.request.remote)) {
  if (id_) {
    store().claim(*id_);
    record_ = store().load(*id_);
  }
  Provenance& about = provenance_of(record_);
  about.complete = false;
  if (!save_name.empty()) about.name = save_name;
}

Recording::Recording(Record header, Context& context)
    : context_(&context),
      record_(with_secrets_masked(std::move(header))),
      state_{.directory = fs::current_path()} {}

Store& Recording::store() {
  return store_ ? *store_ : store_.emplace(context_->workdir().store_file());
}

bool Recording::is_queued() const {
  return std::ranges::count(addresses_, Address::Kind::slurm, &Address::kind) > 0;
}

EventSink Recording::events_of(const std::string& label, EventSink recorder) {
  return [this, label, recorder = std::move(recorder)](Event event) {
    on_event(
        event, [&](event::Submitted /*submitted*/) { begin(); },
        [&](const event::Prepared& prepared) { begin_machine(label, prepared); },
        [&](const event::UsedCode& used) { require_same_builds(label, used.identities); });
    recorder(std::move(event));
  };
}

void Recording::require_same_builds(const std::string& label, const Settings& identities) {
  if (addresses_.empty()) return;
  for (const auto& [program, identity] : identities) {
    const std::string name = program + on_machine_text(label);
    if (identity.empty() && !state_.builds.contains(name)) continue;
    if (state_.builds.emplace(name, identity).first->second == identity) continue;
    if (state_.installation != this_installation()) changed_with_upgrade_ = name;
    throw UserError(
        "{} has changed since run {} began, and one run must not mix two builds; start a new one",
        name, id_.value_or(0));
  }
  if (id_) store().set_request(*id_, resumption());
}

void Recording::begin_machine(const std::string& label, const event::Prepared& prepared) {
  require_same_builds(label, prepared.builds);
  Provenance& about = provenance_of(record_);
  const Provenance& compared = prepared.comparison.about;
  for (const Settings* toolchain : {&prepared.toolchain, &compared.toolchain}) {
    for (const auto& [key, value] : *toolchain)
      about.toolchain[has_one_machine() ? key : fmt::format("{}@{}", key, label)] = value;
  }
  for (const std::string& revision : {prepared.revision, compared.revision}) {
    if (!revision.empty() && !has_cases_) about.revision = revision;
  }
  if (auto* comparison = std::get_if<Comparison>(&record_)) {
    comparison->margin = prepared.comparison.margin;
    comparison->base = prepared.comparison.base;
  }
  if (!has_cases_) about.repository = repository_address(state_.directory, about.revision);
  begin();
  save_header();
}

void Recording::begin() {
  if (id_) return;
  id_ = store().begin(header(), resumption());
  if (replaced_id_) store().set_request(*replaced_id_, "");
  if (!addresses_.empty()) forget_start(state_, *context_);
}

void Recording::save_header() {
  store().update(id_.value(), header());
}

Ending Recording::measure(const std::function<EventSink(const std::string& label)>& recorder_for) {
  try {
    const Ending ending = measure_rest(recorder_for);
    if (changed_with_upgrade_.empty() || ending == Ending::interrupted) return ending;
  } catch (const UserError&) {
    if (changed_with_upgrade_.empty()) throw;
  }
  start_again();
  return measure_rest(recorder_for);
}

void Recording::start_again() {
  console().note(fmt::format(
      "another version of paceline began run {0}, and {1} has changed since. One run must not mix "
      "two builds, so a new run measures all cases; run {0} keeps its results",
      id_.value_or(0), changed_with_upgrade_));
  replaced_id_ = std::exchange(id_, std::nullopt);
  has_cases_ = false;
  state_ = {std::move(state_.job), state_.directory};
  state_.job.id = new_job_id();

  record_ = header();
  Provenance& about = provenance_of(record_);
  const Provenance former = about;
  about = context_->provenance(state_.job.requests().back(), former.name);
  about.command_line = former.command_line;
  about.selection = former.selection;
  record_ = with_secrets_masked(std::move(record_));
}

Ending Recording::measure_rest(
    const std::function<EventSink(const std::string& label)>& recorder_for) {
  std::vector<Assignment> assignments;
  for (const Address& address : addresses_) {
    if (std::ranges::count(state_.done, address.label) > 0) continue;
    Job job = state_.job;
    job.progress = progress_on(address.label);
    job.machines = static_cast<int>(addresses_.size());
    has_cases_ = has_cases_ || !job.progress.is_empty();
    assignments.push_back(
        {address, std::move(job), events_of(address.label, recorder_for(address.label))});
  }

  const bool was_stored = id_.has_value();
  if (!was_stored) {
    // First, so that a mistyped operand leaves no workdir.
    for (const Request& request : state_.job.requests())
      read_operands(request, context_->workdir_root());
    remember_start(state_, header(), *context_);
  }
  std::vector<Ending> endings;
  try {
    endings = dispatch_jobs(assignments, *context_);
  } catch (const UserError&) {
    forget_start(state_, *context_);
    if (id_ && !was_stored && !has_cases_) store().remove(*id_);
    throw;
  }
  const Ending ending = worst_of(endings);
  if (!id_ && ending == Ending::interrupted) throw Interrupted();
  if (!id_) throw std::runtime_error("nothing was measured");

  for (std::size_t i = 0; i < endings.size(); ++i) {
    const Address& address = assignments[i].address;
    if (endings[i] == Ending::finished && address.kind != Address::Kind::local)
      state_.done.push_back(address.label);
  }
  provenance_of(record_).complete = ending == Ending::finished;
  say_how_to_go_on(ending);
  return ending;
}

void Recording::finish() {
  store().set_request(id_.value(), resumption());
  store().finish(id_.value(), header());
}

Progress Recording::progress_on(const std::string& label) const {
  Progress progress;
  if (const auto* run = std::get_if<Run>(&record_)) {
    for (const Result& result : run->results) {
      if (result.machine != label) continue;
      if (result.is_open) progress.open_results[result.id.name()] = result;
      if (!result.is_open) progress.finished.push_back(result.id.name());
    }
    return progress;
  }
  for (const CaseVerdict& each : std::get<Comparison>(record_).cases) {
    if (each.machine != label) continue;
    if (each.verdict != Verdict::unresolved) {
      progress.finished.push_back(each.id.name());
    } else if (!each.played.empty()) {
      progress.played[each.id.name()] = each.played;
    }
  }
  return progress;
}

std::string Recording::resumption() const {
  return addresses_.empty() ? "" : resumption_text(state_);
}

Record Recording::header() const {
  return record_from_json(header_to_json(record_));
}

void Recording::say_how_to_go_on(Ending ending) const {
  Console& console = context_->console();
  const std::string resume = fmt::format("paceline {} --resume", command_of(state_.job));
  if (ending == Ending::interrupted) {
    console.note(fmt::format("interrupted; `{}` measures the rest", resume));
  } else if (ending == Ending::broken) {
    console.note(
        fmt::format("the finished cases are kept; `{} {}` measures the rest", resume, id_.value()));
  } else if (ending == Ending::detached) {
    console.note(fmt::format("`{} {}` collects the results", resume, id_.value()));
  }
}

}  // namespace paceline
