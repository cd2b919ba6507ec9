#include "kinds/listing.hpp"

#include <nlohmann/json.hpp>

#include "drivers/query.hpp"
#include "process/machine_lock.hpp"
#include "toolchains/sanitizers.hpp"

namespace paceline {

Workshop::Workshop(Context& context, Request request, std::string ticket)
    : context_(&context), request_(std::move(request)), ticket_(std::move(ticket)) {
  BuildSettings& build = request_.build;
  build.target = context.target();
  if (build.target && build.cxx.empty()) build.cxx = build.target->cxx;
  build.sanitize = request_.sanitize;
  if (build.sanitize) add_sanitizer_options(build, request_.environment);
}

Json Workshop::ask(Query::Kind kind, const Program& program, double least_timeout) const {
  const double timeout = std::max(request_.timeout, least_timeout);
  std::string answer;
  const auto inquire = [&] { answer = context_->host().answer({kind, program, timeout}); };
  if (kind == Query::Kind::device) {
    inquire();
  } else {
    context_->host().upload({});  // building another machine's worker does not count
    context_->listing().time(request_.budget, inquire);
  }
  return read_answer(answer);
}

Toolchain& Workshop::toolchain() {
  return toolchain_ ? *toolchain_ : toolchain_.emplace(request_.build);
}

std::vector<BuiltProgram> Workshop::build(const std::vector<Recipe>& recipes) {
  if (recipes.empty()) return {};
  Console& console = context_->console();
  if (!builder_) {
    const auto on_step = [&console](std::size_t done, std::size_t total) {
      if (total == 0) console.begin("building");
      console.progress(static_cast<double>(done), static_cast<double>(total), "");
    };
    const auto on_wait = [&console] {
      console.note("waiting for another paceline command's build");
    };
    const auto lock_machine = [this, &console] { return lock_for_building(request_, console); };
    builder_.emplace(context_->workdir(), toolchain(), request_.no_rebuild,
                     BuildHooks{on_step, on_wait, lock_machine});
  }
  std::vector<BuiltProgram> programs = builder_->build(recipes);
  console.clear();
  return programs;
}

Descriptor lock_for_building(const Request& request, Console& console) {
  if (request.no_wait) return {};
  return lock_machine(Work::building, [&](const std::string& text) { console.note(text); });
}

Result build_failure(const CaseId& id, const std::string& errors, const fs::path& log) {
  return {
      .id = id, .status = Status::failed, .message = "it does not build:\n" + errors, .log = log};
}

}  // namespace paceline
