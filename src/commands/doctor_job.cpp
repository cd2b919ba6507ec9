#include "commands/doctor_job.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/host.hpp"
#include "formats/json.hpp"
#include "kinds/cpp/devices.hpp"
#include "model/error.hpp"
#include "output/tables/text_table.hpp"

namespace paceline {
namespace {

Diagnosis diagnose_tool(const char* program, const char* advice) {
  const std::optional<fs::path> path = find_program(program);
  return {program, path.has_value(), path ? path->string() : advice};
}

Diagnosis diagnose_compiler(Workshop& workshop) {
  try {
    const Compiler& cxx = workshop.toolchain().cxx();
    return {"C++ compiler", true, fmt::format("{}: {}", cxx.path.string(), cxx.version)};
  } catch (const UserError& missing) {
    return {"C++ compiler", false, missing.what()};
  }
}

void diagnose_backends(Workshop& workshop, std::vector<Diagnosis>& found) {
  const Strings names = backend_names();
  const auto states = find_backends({names.begin(), names.end()}, workshop, true);
  for (const std::string& name : names) {
    const BackendState& state = states.at(name);
    const std::size_t threads = name == "serial" ? 1 : host::usable_threads();
    const std::string device =
        state.device.empty() ? host::cpu_name() + ", " + counted(threads, "thread") : state.device;
    found.push_back({name, !state.lack, state.lack.value_or(device)});
  }
}

}  // namespace

std::vector<Diagnosis> diagnose(const Request& request, Context& context) {
  Workshop workshop(context, request);
  std::vector<Diagnosis> found{diagnose_compiler(workshop),
                               diagnose_tool("cmake", "install cmake, 3.25 or later"),
                               diagnose_tool("ninja", "install ninja-build")};
  const bool can_build = std::ranges::all_of(found, &Diagnosis::is_found);
  found.push_back(diagnose_tool("git", "install git, to compare revisions"));
  found.push_back(diagnose_tool("futhark", "install futhark, to run .fut files"));
  if (!can_build) return found;

  Toolchain& toolchain = workshop.toolchain();
  for (const auto& [title, compiler] : backend_compilers(toolchain))
    found.push_back({title, true, fmt::format("{}: {}", compiler.path.string(), compiler.version)});
  diagnose_backends(workshop, found);
  for (const OptionalLibrary& library : optional_libraries()) {
    Strings users;
    for (const Column& column : library.needed_by)
      users.push_back(CaseId{.backend = column.backend, .variant = column.variant}.column());
    const Unavailable lack = library.check(toolchain);
    found.push_back({library.name, !lack, lack.value_or("for " + join(users))});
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

}  // namespace paceline
