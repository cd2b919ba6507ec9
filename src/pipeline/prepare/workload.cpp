#include "pipeline/prepare/workload.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kinds/cpp/devices.hpp"
#include "kinds/futhark/programs.hpp"
#include "kinds/included_files.hpp"
#include "kinds/program_listing.hpp"
#include "pipeline/execute/dispatch.hpp"
#include "pipeline/prepare/named_sources.hpp"
#include "pipeline/prepare/reached_settings.hpp"
#include "pipeline/prepare/sanitizing.hpp"
#include "pipeline/resolve/selection.hpp"
#include "projects/checkout.hpp"
#include "projects/git.hpp"
#include "toolchains/sanitizers.hpp"

namespace paceline {
namespace {

// The cases that share an offer and a way, and so a program.
struct Group {
  std::span<const SelectedCase> cases;
  const Offer* offer;
  const Way* way;
};

std::vector<Group> groups_of(const Selection& selection) {
  std::vector<Group> groups;
  for (const SelectedCase& each : selection.cases) {
    const Way* way = &selection.way_of(each);
    if (groups.empty() || groups.back().way != way)
      groups.push_back({{&each, 0}, &selection.offer_of(each), way});
    groups.back().cases = {groups.back().cases.data(), groups.back().cases.size() + 1};
  }
  return groups;
}

Unavailable lack_of_library(const Group& group, Toolchain& toolchain) {
  if (!group.offer->is_built_in) return std::nullopt;
  for (const OptionalLibrary& library : optional_libraries()) {
    if (is_chosen(library.needed_by, group.way->column)) return library.check(toolchain);
  }
  return std::nullopt;
}

void fail_cases(const Group& group, Result failure, Workload& workload) {
  for (const SelectedCase& each : group.cases) {
    failure.id = each.id;
    workload.failures.push_back(failure);
  }
}

void drop_what_cannot_run(std::vector<Group>& groups, Workshop& workshop, Purpose purpose,
                          Workload& workload) {
  const Request& request = workshop.request();
  std::set<std::string> backends;
  for (const Group& group : groups) {
    if (group.way->recipe) backends.insert(group.way->column.backend);
  }
  const auto states =
      find_backends(backends, workshop, purpose == Purpose::measuring || request.backends.empty());

  std::erase_if(groups, [&](const Group& group) {
    if (!group.way->recipe) return false;
    const Column& column = group.way->column;
    const Unavailable& of_backend = states.at(column.backend).lack;
    const Unavailable lack = of_backend ? of_backend : lack_of_library(group, workshop.toolchain());
    if (!lack) return false;
    // A .cu file has one back end: naming the file names that.
    const bool is_only_backend =
        group.way->recipe->source.extension() == ".cu" && !group.offer->is_built_in;
    if (is_only_backend || is_asked_for(request, *group.offer, column)) {
      fail_cases(group, {.status = Status::failed, .message = *lack}, workload);
    } else if (!of_backend ||
               !is_asked_for(request, *group.offer, {column.backend, portable_variant})) {
      const std::string name = of_backend ? column.backend : group.cases.front().id.column();
      workshop.context().console().note(fmt::format("{} is left out: {}", name, *lack));
    }
    return true;
  });
}

// Under --sanitize, a case that passes must have been under a sanitizer.
void drop_unsanitized(std::vector<Group>& groups,
                      const std::function<Unavailable(const Way&)>& lack_of, Workshop& workshop,
                      Workload& workload) {
  std::set<std::string> notes;
  std::erase_if(groups, [&](const Group& group) {
    const Unavailable lack = lack_of(*group.way);
    if (!lack) return false;
    if (is_named_for_sanitizing(workshop.request(), *group.offer, *group.way)) {
      fail_cases(group, {.status = Status::failed, .message = *lack}, workload);
    } else {
      const std::string& name =
          group.way->recipe ? group.way->column.backend : group.offer->info.name;
      notes.insert(fmt::format("{} is left out: {}", name, *lack));
    }
    return true;
  });
  for (const std::string& note : notes) workshop.context().console().note(note);
}

// Returns the compute-sanitizer for the cases on cuda, if any are left under --sanitize.
std::string keep_what_can_run(std::vector<Group>& groups, Workshop& workshop, Purpose purpose,
                              Workload& workload) {
  const Request& request = workshop.request();
  if (request.sanitize) drop_unsanitized(groups, lack_of_sanitizer, workshop, workload);
  drop_what_cannot_run(groups, workshop, purpose, workload);

  const auto is_on_cuda = [](const Group& group) { return group.way->column.backend == "cuda"; };
  if (!request.sanitize || std::ranges::none_of(groups, is_on_cuda)) return "";
  if (const auto tool = find_compute_sanitizer(request.build)) return *tool;
  drop_unsanitized(groups, lack_without_compute_sanitizer, workshop, workload);
  return "";
}

// Its references last for one command, since they may depend on anything that it can read.
Program given_program(Program program) {
  if (program.driver == native_driver) program.reference_prefix = digest(program.command.line());
  return program;
}

Program built_program(const Group& group, const BuiltProgram& built, Workshop& workshop) {
  const Recipe& recipe = *group.way->recipe;
  const Request& request = workshop.request();
  if (built.is_stale) {
    workshop.context().console().warn(
        fmt::format("--no-rebuild: {} or its compiler has changed since it was built",
                    recipe.source.filename().string()));
  }
  Program program = program_for(native_driver, {{built.executable}}, request);
  program.slow_start = find_backend(recipe.column.backend)->has_device();
  program.is_named_by_content = true;
  // A reference may read the environment or a file, or call what --link adds.
  const Command surroundings{.environment = request.environment, .directory = request.directory};
  const std::string inputs = built.source_digest + surroundings.line() +
                             (request.build.link.empty() ? "" : built.executable.string());
  program.reference_prefix = file_name_for(recipe.source) + "-" + digest(inputs);
  // Only of the built-in references is it known that they read nothing else.
  if (group.offer->is_built_in) {
    program.reference_prefix =
        workshop.context().workdir().area(Area::references) / program.reference_prefix;
  }
  return program;
}

void add_tasks_of(const Group& group, std::size_t program, Workload& workload) {
  for (const SelectedCase& each : group.cases) {
    workload.tasks.push_back(
        {program, each.id, group.offer->own_name, group.offer->declares(cache_param)});
    workload.margins.push_back(group.offer->margin);
  }
}

void add_tasks(const Group& group, Program program, Workload& workload) {
  // The benchmarks of one executable follow each other, and may share its process.
  if (workload.programs.empty() || workload.programs.back() != program) {
    workload.programs.push_back(std::move(program));
  }
  add_tasks_of(group, workload.programs.size() - 1, workload);
}

void add_futhark_tasks(const Group& group, FutharkPrograms& futhark, Workshop& workshop,
                       Workload& workload) {
  const Column& column = group.way->column;
  const bool is_asked = is_asked_for(workshop.request(), *group.offer, column);
  const FutharkProgram& made = futhark.program_for(*group.way->futhark, column.backend, is_asked);
  if (!made.failure) {
    std::vector<Program>& programs = workload.programs;
    const std::size_t index = std::ranges::find(programs, made.program) - programs.begin();
    if (index == programs.size()) programs.push_back(made.program);
    add_tasks_of(group, index, workload);
  } else if (is_asked || made.lack.empty()) {
    fail_cases(group, *made.failure, workload);
  } else {
    workshop.context().console().note(
        fmt::format("Futhark's {} is left out: {}", column.backend, made.lack));
  }
}

// A branch is named by its commit.
std::string revision_of(const Offers& offers, const Request& request) {
  if (offers.revisions.size() == 1) return offers.revisions.begin()->second;
  if (!offers.fetched_revisions.empty() || is_working_tree(request.rev)) return "";
  for (const Operand& operand : read_operands(request)) {
    if (operand.kind == Operand::Kind::built_in) continue;
    const fs::path folder = folder_of(operand);
    return short_hash(folder, resolve_commit(folder, request.rev).hash);
  }
  return "";
}

Workload build_workload(const Request& request, const std::string& ticket, Context& context,
                        Purpose purpose) {
  Workshop workshop(context, request, ticket);
  const Selection selection = select_cases(workshop);
  Workload workload{.failures = selection.offers.failures,
                    .revision = revision_of(selection.offers, request),
                    .reached_settings = settings_reaching(selection, request),
                    .use_locks = selection.offers.use_locks};
  std::vector<Group> groups = groups_of(selection);
  const std::string compute_sanitizer = keep_what_can_run(groups, workshop, purpose, workload);

  std::vector<Recipe> recipes;
  for (const Group& group : groups) {
    if (group.way->recipe) recipes.push_back(*group.way->recipe);
  }
  const std::vector<BuiltProgram> programs = workshop.build(recipes);
  auto built = programs.begin();
  FutharkPrograms futhark(workshop, purpose == Purpose::measuring);
  for (const Group& group : groups) {
    if (group.way->futhark) {
      add_futhark_tasks(group, futhark, workshop, workload);
      continue;
    }
    const auto add = [&](Program program) {
      if (group.way->column.backend == "cuda") program.compute_sanitizer = compute_sanitizer;
      add_tasks(group, std::move(program), workload);
    };
    if (!group.way->recipe) {
      add(given_program(group.way->program));
      continue;
    }
    if (built->executable.empty()) {
      fail_cases(group, build_failure({}, built->error, built->log), workload);
    } else {
      add(built_program(group, *built, workshop));
    }
    ++built;
  }
  workload.toolchain = workshop.toolchain_summary();
  if (!futhark.version().empty()) workload.toolchain["futhark"] = futhark.version();
  if (const Settings& fetched = selection.offers.fetched_revisions; workload.revision.empty())
    workload.toolchain.insert(fetched.begin(), fetched.end());
  return workload;
}

}  // namespace

Workload prepare_workload(const Request& request, Context& context) {
  return build_workload(request, new_ticket(), context, Purpose::measuring);
}

std::vector<Workload> prepare_workloads(const std::vector<Request>& requests, Context& context,
                                        Purpose purpose) {
  std::vector<NamedSources> sources;
  sources.reserve(requests.size());
  for (const Request& request : requests) sources.emplace_back(request, context);
  // The jobs of an array share their builds.
  const std::string ticket = variable_or("SLURM_ARRAY_JOB_ID", new_ticket().c_str());
  std::vector<Workload> workloads(requests.size());
  // The working tree first, so that the user may go on editing while a commit is built.
  for (const bool in_place : {true, false}) {
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (is_working_tree(requests[i].rev) != in_place) continue;
      workloads[i] = build_workload(requests[i], ticket, context, purpose);
      if (purpose == Purpose::measuring) sources[i].require_unchanged();
    }
  }
  refuse_idle_settings(requests, workloads);
  return workloads;
}

Plan empty_plan(const Request& request, Context& context) {
  return {.seed = request.seed,
          .budget = request.budget,
          .listing_seconds = context.listing().take_spent(),
          .timeout = request.timeout,
          .once = request.once,
          .harness_options = request.audit ? Settings{{"audit", "1"}} : Settings(),
          .log_folder = context.workdir().area(Area::logs),
          .waits_for_lock = !request.no_wait,
          .sanitize = request.sanitize,
          .reference_folder = context.workdir().area(Area::references)};
}

}  // namespace paceline
