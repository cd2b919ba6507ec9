#include "dropins/ur/driver_stack.hpp"

#include <algorithm>

#include "kinds/manifest/suite_build.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "request/job.hpp"
#include "suite/catalog.hpp"
#include "suite/yaml_values.hpp"

namespace paceline {
namespace {

constexpr const char* runtime_pins_file = "manifests/manifest.yml";

void leave_out_igc(std::vector<ManifestProject>& components) {
  std::erase_if(components, [](const ManifestProject& each) { return each.name == "igc"; });
  ManifestProject& runtime = components.back();
  std::erase(runtime.needs, "igc");
  runtime.cmake->defines.erase("IGC_DIR");
}

void follow_pins(ManifestProject& component, const Settings& pins, const std::string& tag) {
  std::string key = "components." + component.name;
  std::ranges::replace(key, '-', '_');
  if (!pins.contains(key + ".revision")) {
    throw UserError("--compute-runtime {}: its {} has no {}.revision; choose another tag", tag,
                    runtime_pins_file, key);
  }
  component.rev = pins.at(key + ".revision");
  if (pins.contains(key + ".repository")) component.git = pins.at(key + ".repository");
}

}  // namespace

BuiltProject build_driver_stack(const DriverStack& stack, Context& context, bool no_wait) {
  std::vector<ManifestProject> components =
      read_manifest_components(installed_folder("manifests") / "compute-runtime.toml");
  if (!stack.with_igc) leave_out_igc(components);
  ManifestProject& runtime = components.back();
  if (!stack.tag.empty()) runtime.rev = stack.tag;

  Console& console = context.console();
  const Descriptor machine_lock = lock_for_building({.no_wait = no_wait}, console);
  console.begin("building compute-runtime " + runtime.rev + " and its components");
  if (stack.refetch) refresh_history(runtime.git, runtime.rev, context.workdir());
  if (!stack.no_rebuild) follow_revision(runtime.git, runtime.rev, context.workdir());
  const Settings pins = read_yaml_values(
      fetch_repository(runtime.git, runtime.rev, context.workdir()) / runtime_pins_file);
  for (ManifestProject& component : components) {
    if (&component != &runtime) follow_pins(component, pins, runtime.rev);
  }
  BuiltProject built =
      build_components(components, {.no_rebuild = stack.no_rebuild, .invocation_id = new_job_id()},
                       context.workdir(), build_progress(console));
  console.clear();
  static const UseLocks held = built.use_locks;
  built.revision = runtime.rev;
  built.environment.erase("CMAKE_PREFIX_PATH");
  return built;
}

}  // namespace paceline
