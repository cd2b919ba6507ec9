#include "kinds/kind.hpp"

#include <algorithm>
#include "drivers/driver.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "projects/git.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

const std::vector<const Kind*>& all_kinds() {
#define KIND(name) &name##_kind(),
#define DRIVER(name, ...)
  static const std::vector<const Kind*> kinds{
#include "kinds/table.def"
  };
#undef DRIVER
#undef KIND
  return kinds;
}

Strings kind_extensions() {
  Strings all;
  for (const Kind* kind : all_kinds())
    all.insert(all.end(), kind->traits.extensions.begin(), kind->traits.extensions.end());
  return all;
}

Diagnosis diagnose_tool(const char* program, const char* advice) {
  const std::optional<fs::path> path = find_program(program);
  return {program, path.has_value(), path ? path->string() : advice};
}

std::optional<Operand> Kind::recognise_file(const std::string& text, const Lookup& lookup) const {
  const fs::path path = lookup.path_of(text);
  if (std::ranges::count(traits.extensions, path.extension().string()) == 0 ||
      !lookup.is_file(path))
    return std::nullopt;
  return Operand{this, text, path};
}

void Kind::warn_of_unused_options(const Benchmark& benchmark, BuildContext& context) const {
  const Request& request = context.request();
  const bool uses_harness = driver_of(benchmark.implementations.front().program).uses_harness;
  if (!uses_harness && (request.cache == "cold" || !request.threads.empty())) {
    context.console().warn(fmt::format(
        "--cache and --threads do not reach {}, which is no paceline benchmark", benchmark.origin));
  }
  if (uses_harness && !request.program_arguments.empty()) {
    context.console().warn(fmt::format("{} takes no arguments after --; set its parameters with -p",
                                       benchmark.origin));
  }
}

void Kind::prepare(std::span<CaseGroup* const> groups, BuildContext& /*context*/) const {
  for (CaseGroup* group : groups) {
    Program program = group->implementation->program;
    // Its references last for one command, since they may depend on anything that it can read.
    if (driver_of(program).uses_harness) program.reference_prefix = digest(program.command.line());
    group->program = std::make_shared<Program>(std::move(program));
  }
}

std::set<std::string> Kind::settings_reaching(const CaseGroup& group,
                                              const Request& /*request*/) const {
  const Driver& driver = driver_of(group.implementation->program);
  const std::string& backend = group.column().backend;
  std::set<std::string> reached;
  if (!driver.uses_harness || replaces_cxx(backend)) reached.insert({"sycl", "ur", "adapter"});
  if (driver.runs_any_command) reached.insert({"prepare", "warmup"});
  if (!driver.uses_harness) return reached;
  reached.insert("cache");
  if (find_backend(backend) == nullptr || backend_is(backend, &Backend::has_device))
    reached.insert("device");
  return reached;
}

Unavailable Kind::why_unsanitized(const Implementation& implementation) const {
  const Program& program = implementation.program;
  const Driver& driver = driver_of(program);
  if (driver.runs_any_command) return "--sanitize does not reach commands";
  const Backend* backend = find_backend(implementation.column.backend);
  if (backend != nullptr && backend->sanitizer == Backend::Sanitizer::compute_sanitizer)
    return std::nullopt;
  if (backend != nullptr ? backend->sanitizer == Backend::Sanitizer::none : driver.uses_harness) {
    Strings reached;
    for (const Backend& each : all_backends()) {
      if (each.sanitizer != Backend::Sanitizer::none) reached.emplace_back(each.name);
    }
    return fmt::format("--sanitize does not reach its kernels; use {} or {}",
                       join({reached.begin(), reached.end() - 1}), reached.back());
  }
  if (implementation.build.has_value() ||
      has_address_sanitizer(fs::path(program.command.directory) / program.executable()))
    return std::nullopt;
  return "--sanitize needs its executable to be built with " + host_sanitizer_flags().front();
}

WatchedSources Kind::pin_sources(const Operand& operand, const Request& request,
                                 Context& /*context*/) const {
  if (is_working_tree(request.rev)) return {source_files(operand, request)};
  try {
    pin_revision(operand.folder, request.rev);
  } catch (const UserError&) {
    return {};
  }
  return {};
}

}  // namespace paceline
