#include "pipeline/execute/commit_sides.hpp"

#include "model/error.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/checkout.hpp"
#include "projects/project.hpp"

namespace paceline {
namespace {

constexpr std::string_view repository_placeholder = "{repo}";

void put_checkout(std::string& text, const std::string& checkout) {
  text = replace_all(text, repository_placeholder, checkout);
}

}  // namespace

CommitSides::CommitSides(const BisectWork& what, Request request, Context& context)
    : what_(what), request_(std::move(request)), context_(&context) {
  if (what.repository.empty() != what.build_command.empty()) {
    throw UserError(
        "--repo and --build go together: the one names a repository, the other builds it");
  }
  fs::path repository = fs::absolute(what.repository.empty() ? "." : what.repository);
  if (what.repository.empty()) {
    const Operand operand = read_operands(request_, context.workdir_root()).front();
    repository = operand.kind->repository(operand, {what.good, what.bad}, context);
  }
  commits_ = commits_between(repository, what.good, what.bad);
}

std::string CommitSides::label(std::size_t index) const {
  return commits_.at(index).hash.substr(0, 10);
}

void CommitSides::narrow_to(const CaseId& id) {
  request_.filters = {id.name()};
  request_.excludes.clear();
}

Request CommitSides::with_built_repository(const fs::path& checkout) const {
  Request request = request_;
  BuildSettings& build = request.build;
  // A compiler in the user's own checkout means the same file in ours.
  for (std::string* compiler : {&build.cxx, &build.cc}) {
    if (compiler->find('/') == std::string::npos || compiler->starts_with('{')) continue;
    const fs::path inside = fs::absolute(*compiler).lexically_normal().lexically_relative(
        fs::absolute(what_.repository).lexically_normal());
    if (*inside.begin() != "..") *compiler = checkout / inside;
  }

  for (std::string* text : {&build.cxx, &build.cxxflags, &build.cc, &build.cflags, &build.cudaflags,
                            &build.link, &build.sycl, &build.ur, &request.prepare}) {
    put_checkout(*text, checkout);
  }
  for (std::string& text : request.whats) put_checkout(text, checkout);
  for (std::string& text : request.program_arguments) put_checkout(text, checkout);
  for (auto& [name, value] : request.environment) put_checkout(value, checkout);
  for (std::string& text : request.filters) put_checkout(text, checkout);
  request.environment["PACELINE_REPO"] = checkout;
  request.directory = checkout;
  return request;
}

BuiltSide CommitSides::build(std::size_t index, bool as_base) {
  const std::string& hash = commits_.at(index).hash;
  BuiltSide built{{{label(index), {{"rev", hash}}}, request_}};
  Request& request = built.side.request;
  if (what_.repository.empty()) {
    request.rev = hash;
    built.workload = prepare_workload(request, *context_);
    return built;
  }

  Console& console = context_->console();
  console.begin("building " + label(index));
  const BuiltProject project = build_with_command(
      what_.repository, hash, what_.build_command, as_base ? "base" : "new", context_->workdir(),
      [&](const std::string& line) { console.progress(0, 0, line); },
      [&] { return lock_for_building(request, console); });
  console.clear();
  if (!project.error.empty()) {
    built.workload.failures = {
        build_failure({what_.repository, {}, command_driver}, project.error, project.log)};
    return built;
  }
  const std::string checkout = project.placeholders.at("source");
  request = with_built_repository(checkout);
  built.workload = prepare_workload(request, *context_);
  // A command is named by its text, which must not differ between the sides.
  for (Task& task : built.workload.tasks) {
    task.id.benchmark = replace_all(task.id.benchmark, checkout, repository_placeholder);
  }
  return built;
}

}  // namespace paceline
