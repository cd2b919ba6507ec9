#include "kinds/futhark/programs.hpp"

#include <algorithm>
#include <map>

#include "core/host.hpp"
#include "dependencies/shell_calls.hpp"
#include "formats/scan.hpp"
#include "kinds/futhark/builder.hpp"
#include "kinds/futhark/driver/driver.hpp"
#include "model/error.hpp"
#include "process/child.hpp"
#include "toolchains/compiler.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

struct FutharkProgram {
  std::shared_ptr<const Program> program;
  std::optional<Result> failure;  // of each of its cases
  std::string unavailable;        // the failure in one line, if it lies with the back end
};

FutharkProgram unavailable_backend(const std::string& unavailable) {
  return {.failure = Result{.status = Status::failed, .message = unavailable},
          .unavailable = unavailable};
}

FutharkProgram failed_futhark_build(const FutharkBuild& build) {
  constexpr std::size_t most_lines = 12;
  Strings lines = split(build.error, '\n');
  lines.resize(std::min(lines.size(), most_lines));
  return {.failure = build_failure({}, join(lines, "\n"), build.log),
          .unavailable =
              build.is_source_error ? "" : "it does not build: " + futhark_reason(build.error)};
}

// The executable sets up its device, says which, and ends with its empty input.
FutharkProgram on_futhark_device(Program program, const Command& executable, double timeout) {
  const Finished probe = run_supervised(executable.with({"--log"}), after_seconds(timeout));
  if (!probe.exit.ok()) {
    const std::string reason =
        probe.errors.empty() ? probe.exit.describe() : futhark_reason(probe.errors);
    return unavailable_backend("its device does not start: " + reason);
  }
  program.device = text_after(probe.errors, "Using device: ").value_or("");
  return {std::make_shared<Program>(program)};
}

// Futhark generates C. $CFLAGS replaces its own flags, so those come first.
Settings futhark_build_environment(const Request& request) {
  const BuildSettings& build = request.build;
  Settings environment = request.environment;
  if (!build.cc.empty()) {
    environment["CC"] = identify_compiler(build.cc, build.folder, Language::c).path;
  } else if (!build.cxx.empty()) {
    const auto cc = matching_c_compiler(identify_compiler(build.cxx, build.folder).path);
    if (!cc) throw UserError("{}", no_c_compiler_message(build.cxx));
    environment["CC"] = *cc;
  }
  if (const std::string flags = c_flags_for(build.cflags, build.cxxflags); !flags.empty()) {
    const std::string before = variable_of({.environment = environment}, "CFLAGS");
    environment["CFLAGS"] = (before.empty() ? "-O3 -std=c99 -pthread" : before) + " " +
                            join(anchored_flags(flags, build.folder), " ");
  }
  return environment;
}

class FutharkPrograms {
 public:
  explicit FutharkPrograms(BuildContext& context) : context_(&context) {}

  FutharkProgram make(const FutharkSource& source, const FutharkBackend& backend,
                      bool is_asked_for);

 private:
  FutharkBuild build(const FutharkSource& source, const FutharkBackend& backend,
                     const fs::path& compiler, const FutharkOptions& options);

  BuildContext* context_;
  std::map<fs::path, FutharkBuilder> builders_;
};

FutharkBuild FutharkPrograms::build(const FutharkSource& source, const FutharkBackend& backend,
                                    const fs::path& compiler, const FutharkOptions& options) {
  if (builders_.empty()) {
    std::string version = split(run_tool({{compiler, "--version"}}).output, '\n').front();
    if (version.ends_with('.')) version.pop_back();
    if (!version.empty()) context_->note_tool("futhark", version);
  }
  Console& console = context_->console();
  FutharkBuilder& builder =
      builders_
          .try_emplace(source.file, source, compiler, options,
                       futhark_build_environment(context_->request()), context_->workdir())
          .first->second;
  Descriptor machine_lock;
  FutharkBuild build = builder.build(backend, [&] {
    machine_lock = context_->lock_machine();
    console.begin(fmt::format("building {} for {}", source.file.filename().string(), backend.name));
    console.progress(0, 0, "");
  });
  console.clear();
  return build;
}

FutharkProgram FutharkPrograms::make(const FutharkSource& source, const FutharkBackend& backend,
                                     bool is_asked_for) {
  const Request& request = context_->request();
  if (request.build.target) {
    const char* message =
        "a Futhark program is built where it runs, which needs futhark, a C++ compiler, CMake and "
        "Ninja there";
    return {.failure = Result{.status = Status::failed, .message = message}};
  }
  FutharkOptions options = futhark_options_of(request);
  const auto compiler = find_program_under(request.environment, options.compiler);
  if (!compiler) {
    const std::string message = fmt::format("there is no {}; {}", options.compiler, futhark_advice);
    return {.failure = Result{.status = Status::failed, .message = message}};
  }
  if (backend.tool != nullptr && !find_program_under(request.environment, backend.tool)) {
    return unavailable_backend(fmt::format("there is no {} on the PATH; install it", backend.tool));
  }
  if (!is_asked_for && backend.may_have_device != nullptr && !backend.may_have_device()) {
    return unavailable_backend("there is no GPU for it");
  }
  const FutharkBuild built = build(source, backend, *compiler, options);
  if (built.script.empty()) return failed_futhark_build(built);

  Command command{{built.script}, request.environment, request.directory};
  if (backend.has_device && !request.device.empty()) {
    const std::string option =
        (is_digits(request.device) ? "--device=#" : "--device=") + request.device;
    command.argv.push_back("--pass-option=" + option);
    options.program_options.insert(options.program_options.begin(), option);
  }
  Program program{.driver = futhark_driver,
                  .command = command.with(options.for_each_call),
                  .shares_gpu = request.shared_gpu};
  // A runner may take the executable to another machine.
  if (!options.runner.empty()) return {std::make_shared<Program>(program)};
  if (!backend.has_device) program.device = host::cpu_name();
  if (!backend.has_device || (is_asked_for && context_->purpose() == Purpose::building))
    return {std::make_shared<Program>(program)};
  command.argv = {built.executable};
  return on_futhark_device(program,
                           Program{.command = command}
                               .in_folder(request.build.folder)
                               .command.with(options.program_options),
                           request.timeout);
}

}  // namespace

void build_futhark_programs(std::span<CaseGroup* const> groups, BuildContext& context) {
  FutharkPrograms programs(context);
  std::map<std::pair<fs::path, std::string>, FutharkProgram> made;  // by source and back end
  for (CaseGroup* group : groups) {
    const FutharkSource& source =
        *std::any_cast<const SharedFutharkSource&>(group->implementation->build);
    const std::string& backend = group->column().backend;
    const bool is_asked_for = context.is_asked_for(*group->benchmark, group->column());
    const auto [known, is_new] = made.try_emplace({source.file, backend});
    if (is_new) known->second = programs.make(source, *find_futhark_backend(backend), is_asked_for);
    const auto& [program, failure, unavailable] = known->second;
    group->program = program;
    if (is_asked_for || unavailable.empty()) {
      group->failure = failure;
    } else {
      context.console().note(fmt::format("Futhark's {} is left out: {}", backend, unavailable));
    }
  }
}

}  // namespace paceline
