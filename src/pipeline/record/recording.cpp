#include "pipeline/record/recording.hpp"

#include <algorithm>
#include <list>
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "model/error.hpp"
#include "model/masking.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/git.hpp"

namespace paceline {
namespace {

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

std::map<std::string, Result> open_results_on(const Record& record, const std::string& label) {
  std::map<std::string, Result> open;
  const auto* run = std::get_if<Run>(&record);
  if (run == nullptr) return open;
  for (const Result& result : run->results) {
    if (result.machine == label && result.is_open) open[result.id.name()] = result;
  }
  return open;
}

}  // namespace

std::string on_machine_text(const std::string& label) {
  return label == local_machine ? "" : " on " + label;
}

Recording::Recording(Errand errand, Record header, Context& context)
    : context_(&context),
      record_(with_secrets_masked(std::move(header))),
      state_{std::move(errand), fs::current_path()},
      addresses_(addresses_of(state_.errand.request.venue)) {
  state_.errand.ticket = new_ticket();
}

Recording::Recording(Unfinished unfinished, const std::string& save_name, Context& context)
    : context_(&context),
      id_(unfinished.id),
      record_(with_secrets_masked(std::move(unfinished.record))),
      state_(std::move(unfinished.resumption)),
      addresses_(addresses_of(state_.errand.request.venue)) {
  if (id_) {
    store().claim(*id_);
    record_ = store().load(*id_);
  }
  Provenance& about = provenance_of(record_);
  about.complete = false;
  if (!save_name.empty()) about.name = save_name;
}

Store& Recording::store() {
  return store_ ? *store_ : store_.emplace(context_->workdir().store_file());
}

// What runs and comparisons have in common.
void Recording::take(const std::string& label, const Event& event) {
  on_event(
      event, [&](event::Submitted /*submitted*/) { begin(); },
      [&](const event::Prepared& prepared) { begin_machine(label, prepared); },
      [&](const event::UsedCode& used) {
        require_same_builds(label, used.identities);
        store().set_request(id_.value(), resumption_text(state_));
      });
}

void Recording::require_same_builds(const std::string& label, const Settings& identities) {
  for (const auto& [program, identity] : identities) {
    const std::string name = program + on_machine_text(label);
    if (identity.empty() && !state_.builds.contains(name)) continue;
    if (state_.builds.emplace(name, identity).first->second == identity) continue;
    throw UserError(
        "{} has changed since run {} began, and one run must not mix two builds; start a new one",
        name, id_.value_or(0));
  }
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
  store().set_request(id_.value(), resumption_text(state_));
}

void Recording::begin() {
  if (id_) return;
  id_ = store().begin(header(), resumption_text(state_));
  forget_start(state_, *context_);
}

void Recording::save_header() {
  store().update(id_.value(), header());
}

void Recording::measure(const Enlist& enlist) {
  std::vector<Assignment> assignments;
  for (const Address& address : addresses_) {
    if (std::ranges::count(state_.done, address.label) > 0) continue;
    const EventSink events = [this, label = address.label,
                              recorder = enlist(address.label)](Event event) {
      take(label, event);
      recorder(std::move(event));
    };
    Assignment& assignment = assignments.emplace_back(Assignment{address, state_.errand, events});
    assignment.errand.finished = finished_on(address.label);
    assignment.errand.played = played_on(address.label);
    assignment.errand.open_results = open_results_on(record_, address.label);
    assignment.errand.machines = static_cast<int>(addresses_.size());
    has_cases_ = has_cases_ || !assignment.errand.finished.empty() ||
                 !assignment.errand.played.empty() || !assignment.errand.open_results.empty();
  }
  const InDirectory in_directory(state_.directory);
  const bool was_stored = id_.has_value();
  if (!was_stored) {
    for (const Request* request : state_.errand.requests())
      read_operands(*request);  // a typo leaves no workdir
    remember_start(state_, header(), *context_);
  }
  try {
    dispatch_errands(assignments, *context_);
  } catch (const UserError&) {
    forget_start(state_, *context_);
    if (id_ && !was_stored && !has_cases_) store().remove(*id_);
    throw;
  }
  if (!id_ && context_->ending == Ending::interrupted) throw Interrupted();
  if (!id_) throw std::runtime_error("nothing was measured");
  for (const Assignment& each : assignments) {
    if (each.ending == Ending::finished && each.address.kind != Address::Kind::local)
      state_.done.push_back(each.address.label);
  }
  provenance_of(record_).complete = context_->ending == Ending::finished;
  say_how_to_go_on();
}

void Recording::finish() {
  store().set_request(id_.value(), resumption_text(state_));
  store().finish(id_.value(), header());
}

Strings Recording::finished_on(const std::string& label) const {
  Strings names;
  if (const auto* run = std::get_if<Run>(&record_)) {
    for (const Result& result : run->results) {
      if (result.machine == label && !result.is_open) names.push_back(result.id.name());
    }
    return names;
  }
  for (const CaseVerdict& each : std::get<Comparison>(record_).cases) {
    if (each.machine == label && each.verdict != Verdict::unresolved)
      names.push_back(each.id.name());
  }
  return names;
}

std::map<std::string, std::vector<PlayedRound>> Recording::played_on(
    const std::string& label) const {
  std::map<std::string, std::vector<PlayedRound>> played;
  const auto* comparison = std::get_if<Comparison>(&record_);
  if (comparison == nullptr) return played;
  for (const CaseVerdict& each : comparison->cases) {
    if (each.machine == label && each.verdict == Verdict::unresolved && !each.played.empty())
      played[each.id.name()] = each.played;
  }
  return played;
}

Record Recording::header() const {
  return record_from_json(header_to_json(record_));
}

void Recording::say_how_to_go_on() const {
  Console& console = context_->console();
  const std::string resume = fmt::format("paceline {} --resume", command_of(state_.errand));
  if (context_->ending == Ending::interrupted) {
    console.note(fmt::format("interrupted; `{}` measures the rest", resume));
  } else if (context_->ending == Ending::broken) {
    console.note(
        fmt::format("the finished cases are kept; `{} {}` measures the rest", resume, id_.value()));
  } else if (context_->ending == Ending::detached) {
    console.note(fmt::format("`{} {}` collects the results", resume, id_.value()));
  }
}

}  // namespace paceline
