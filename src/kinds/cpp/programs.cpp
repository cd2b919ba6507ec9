#include "kinds/cpp/programs.hpp"

#include "kinds/cpp/devices.hpp"
#include "kinds/included_files.hpp"
#include "kinds/program_listing.hpp"
#include "toolchains/compiler_output.hpp"

namespace paceline {
namespace {

const Recipe& recipe_of(const CaseGroup& group) {
  return std::any_cast<const Recipe&>(group.implementation->build);
}

bool includes_header_with(const fs::path& source, const std::string& mark) {
  bool is_found = false;
  with_included_files(source, {}, [&](std::string_view line) {
    std::string name = name_in_include(line);
    is_found = is_found || (has_text(line, "<" + name + ">") && has_text(name, mark));
    return name;
  });
  return is_found;
}

Unavailable check_library(const CaseGroup& group, Toolchain& toolchain) {
  if (!group.benchmark->is_built_in) return std::nullopt;
  for (const OptionalLibrary& library : optional_libraries()) {
    const bool is_needed =
        is_chosen(library.needed_by, group.column()) &&
        (library.header_mark.empty() ||
         includes_header_with(recipe_of(group).variant_file, library.header_mark));
    if (Unavailable reason = is_needed ? library.check(toolchain) : Unavailable()) return reason;
  }
  return std::nullopt;
}

void drop_what_cannot_run(std::vector<CaseGroup*>& groups, BuildContext& context) {
  std::set<std::string> backends;
  for (const CaseGroup* group : groups) backends.insert(group->column().backend);
  const auto states = find_backends(
      backends, context, context.purpose() == Purpose::measuring || context.columns().empty());

  std::erase_if(groups, [&](CaseGroup* group) {
    const Benchmark& benchmark = *group->benchmark;
    const Column& column = group->column();
    const Unavailable& of_backend = states.at(column.backend).unavailable;
    const Unavailable reason = of_backend ? of_backend : check_library(*group, context.toolchain());
    if (!reason) return false;
    if (benchmark.is_required || context.is_asked_for(benchmark, column)) {
      group->fail(*reason);
    } else if (!of_backend ||
               !context.is_asked_for(benchmark, {column.backend, portable_variant})) {
      const std::string name = of_backend ? column.backend : group->cases.front().column();
      context.console().note(fmt::format("{} is left out: {}", name, *reason));
    }
    return true;
  });
}

Program built_program(const CaseGroup& group, const BuiltProgram& built, BuildContext& context) {
  const fs::path& source = recipe_of(group).source;
  const Request& request = context.request();
  if (built.is_stale) {
    context.console().warn(
        fmt::format("--no-rebuild: {} or its compiler has changed since it was built",
                    source.filename().string()));
  }
  Program program = program_for(native_driver, {{built.executable}}, request);
  program.slow_start = backend_is(group.column().backend, &Backend::has_device);
  program.is_named_by_content = true;

  // A reference may read the environment or a file, or call what --link adds.
  const Command surroundings{.environment = request.environment, .directory = request.directory};
  const std::string inputs = built.source_digest + surroundings.line() +
                             (request.build.link.empty() ? "" : built.executable.string());
  program.reference_prefix = file_name_for(source) + "-" + digest(inputs);
  // Only of the built-in references is it known that they read nothing else.
  if (group.benchmark->is_built_in)
    program.reference_prefix = context.workdir().area(Area::references) / program.reference_prefix;
  return program;
}

}  // namespace

void show_compiler_output(const Recipe& recipe, const BuiltProgram& built, BuildContext& context) {
  const Request& request = context.request();
  const BuildSettings& build = request.build;
  const Strings flags =
      shell_words(join({build.cxxflags, build.cflags, build.cudaflags, build.link}, " "));
  if (!may_ask_for_output(flags)) return;
  // The two sides of a comparison differ in these.
  const std::string how = fmt::format(
      "for {}{}{} with {}", recipe.column.backend, request.rev.empty() ? "" : " at " + request.rev,
      build.cxx.empty() ? "" : " by " + build.cxx, shell_line(flags));
  for (const auto& [source, file] : built.outputs) {
    auto [text, lines_left_out] = remarks_on_own_code(read_file(file));
    // A benchmark's own file is a part of each of its variants' programs.
    if (!context.is_first_mention(join({source.string(), how, text}))) continue;
    if (lines_left_out > 0) {
      text += fmt::format("\n({} about the harness's and the system's headers: see {})",
                          counted(lines_left_out, "line"), file.string());
    }
    if (text.empty()) continue;
    const fs::path& named = source.empty() ? recipe.source : source;
    context.console().note(fmt::format("{} {} {}:\n{}", source.empty() ? "linking" : "compiling",
                                       named.filename().string(), how, trim(text)));
  }
}

void build_source_programs(std::vector<CaseGroup*> groups, BuildContext& context) {
  drop_what_cannot_run(groups, context);
  std::vector<Recipe> recipes;
  recipes.reserve(groups.size());
  for (const CaseGroup* group : groups) recipes.push_back(recipe_of(*group));
  const std::vector<BuiltProgram> built = context.build(recipes);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (built[i].executable.empty()) {
      groups[i]->failure = build_failure({}, built[i].error, built[i].log);
    } else {
      show_compiler_output(recipes[i], built[i], context);
      groups[i]->program = std::make_shared<Program>(built_program(*groups[i], built[i], context));
    }
  }
}

}  // namespace paceline
