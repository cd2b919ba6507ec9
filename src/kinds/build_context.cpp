#include "kinds/build_context.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include "drivers/driver.hpp"
#include "formats/description_json.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

BuildContext::BuildContext(Context& command, Request request, Purpose purpose, std::string job_id)
    : command_(&command),
      request_(std::move(request)),
      columns_(parse_columns(request_.backends)),
      purpose_(purpose),
      job_id_(std::move(job_id)) {
  BuildSettings& build = request_.build;
  build.target = command.target();
  if (build.target && build.cxx.empty()) build.cxx = build.target->cxx;
  build.sanitize = request_.sanitize;
  if (build.sanitize) add_sanitizer_options(build, request_.environment);
}

bool BuildContext::is_asked_for(const Benchmark& benchmark, const Column& column) const {
  // A bare name takes the variants that work; only the back end itself must.
  const auto names = [&](const Column& chosen) {
    return chosen == column || (chosen.covers(column) && column.variant == portable_variant);
  };
  return benchmark.selector.column == column || request_.variant == column.variant ||
         std::ranges::any_of(columns_, names);
}

Toolchain& BuildContext::toolchain() {
  return toolchain_ ? *toolchain_ : toolchain_.emplace(request_.build);
}

std::vector<BuiltProgram> BuildContext::build(const std::vector<Recipe>& recipes) {
  if (recipes.empty()) return {};
  if (!builder_) {
    const auto on_step = [this](std::size_t done, std::size_t total) {
      if (total == 0) console().begin("building");
      console().progress(static_cast<double>(done), static_cast<double>(total), "");
    };
    const auto on_wait = [this] { console().note("waiting for another paceline command's build"); };
    builder_.emplace(workdir(), toolchain(), request_.no_rebuild,
                     BuildHooks{on_step, on_wait, [this] { return lock_machine(); }});
  }
  std::vector<BuiltProgram> programs = builder_->build(recipes);
  console().clear();
  return programs;
}

Description BuildContext::describe(const Program& program) const {
  Host& host = command_->host();
  host.upload({});  // building another machine's worker does not count toward the budget
  std::string answer;
  command_->listing().time(request_.budget, [&] {
    answer = host.answer({Query::Kind::description, program, request_.timeout});
  });
  return description_from_json(read_answer(answer));
}

std::string BuildContext::find_device(const Program& program) const {
  constexpr double driver_start_seconds = 60;
  const double timeout = std::max(request_.timeout, driver_start_seconds);
  return read_answer(command_->host().answer({Query::Kind::device, program, timeout}));
}

Settings BuildContext::tools() const {
  Settings all = toolchain_ ? toolchain_->summary() : Settings();
  all.insert(tools_.begin(), tools_.end());
  return all;
}

}  // namespace paceline
