// `paceline doctor`: the toolchains and devices found, and how to get each one that is missing.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "core/host.hpp"
#include "formats/json.hpp"
#include "kinds/cpp/devices.hpp"
#include "kinds/kind.hpp"
#include "model/error.hpp"
#include "output/exports/output.hpp"
#include "output/tables/text_table.hpp"
#include "request/context.hpp"

namespace paceline {
namespace {

Diagnosis diagnose_compiler(BuildContext& context) {
  try {
    const Compiler& cxx = context.toolchain().cxx();
    return {"C++ compiler", true, fmt::format("{}: {}", cxx.path.string(), cxx.version)};
  } catch (const UserError& missing) {
    return {"C++ compiler", false, missing.what()};
  }
}

void diagnose_backends(BuildContext& context, std::vector<Diagnosis>& found) {
  const Strings names = backend_names();
  const auto states = find_backends({names.begin(), names.end()}, context, true);
  for (const std::string& name : names) {
    const BackendState& state = states.at(name);
    const std::size_t threads =
        backend_is(name, &Backend::is_reference) ? 1 : host::usable_threads();
    const std::string device =
        state.device.empty() ? host::cpu_name() + ", " + counted(threads, "thread") : state.device;
    found.push_back({name, !state.unavailable, state.unavailable.value_or(device)});
  }
}

std::vector<Diagnosis> diagnose(const Request& request, Context& command) {
  BuildContext context(command, request);
  std::vector<Diagnosis> found{diagnose_compiler(context),
                               diagnose_tool("cmake", "install cmake, 3.25 or later"),
                               diagnose_tool("ninja", "install ninja-build")};
  const bool can_build = std::ranges::all_of(found, &Diagnosis::is_found);
  found.push_back(diagnose_tool("git", "install git, to compare revisions"));
  for (const Kind* kind : all_kinds())
    std::ranges::move(kind->diagnose(), std::back_inserter(found));
  if (!can_build) return found;

  Toolchain& toolchain = context.toolchain();
  for (const auto& [title, compiler] : backend_compilers(toolchain))
    found.push_back({title, true, fmt::format("{}: {}", compiler.path.string(), compiler.version)});
  diagnose_backends(context, found);
  for (const OptionalLibrary& library : optional_libraries()) {
    Strings users;
    for (const Column& column : library.needed_by)
      users.push_back(CaseId{.backend = column.backend, .variant = column.variant}.column());
    const Unavailable unavailable = library.check(toolchain);
    found.push_back({library.name, !unavailable, unavailable.value_or("for " + join(users))});
  }
  return found;
}

std::string render_diagnoses(const std::vector<Diagnosis>& diagnoses, Format format) {
  Json json = Json::array();
  std::vector<Strings> rows;
  for (const auto& [thing, is_found, detail] : diagnoses) {
    json.push_back({{"name", thing}, {"found", is_found}, {"detail", detail}});
    rows.push_back({thing, is_found ? "found" : "missing", detail});
  }
  if (format == Format::json) return dump_json(json, 1) + "\n";
  return render_text_table({}, rows, style_for(STDOUT_FILENO));
}

}  // namespace

int doctor_command(const Invocation& invocation) {
  Request request;
  Format format = Format::table;
  CommandFlags flags(
      "paceline doctor",
      "Show the toolchains and devices found, and how to get each one that is missing.",
      "paceline doctor --cxx clang++-19");
  add_options(flags, request, {OptionSet::toolchain});
  add_table_or_json_option(flags, format);
  if (!flags.parse(invocation.arguments)) return exit_status::success;

  Context context = flags.context(invocation);
  print_result(render_diagnoses(diagnose(request, context), format));
  return exit_status::success;
}

}  // namespace paceline
