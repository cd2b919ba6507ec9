#include "pipeline/execute/clean.hpp"

#include "kinds/manifest/listing.hpp"
#include "process/private_folder.hpp"
#include "projects/project.hpp"
#include "toolchains/backends.hpp"

namespace paceline {
namespace {

std::uintmax_t clean_source(const fs::path& source, const Workdir& workdir) {
  std::uintmax_t bytes = remove_builds_of(source, workdir);
  for (const VariantFile& variant : variants_beside(source, backend_names()))
    bytes += remove_builds_of(variant.file, workdir);
  return bytes;
}

std::uintmax_t clean_operand(const Operand& operand, const Workdir& workdir) {
  std::uintmax_t bytes = 0;
  if (operand.kind == Operand::Kind::source) {
    bytes += clean_source(operand.path, workdir);
  } else if (operand.kind == Operand::Kind::futhark) {
    bytes += remove_builds_of(operand.path, workdir);
  } else if (operand.kind == Operand::Kind::built_in) {
    for (const BuiltInSource& source : built_in_sources_for(operand.selector))
      bytes += clean_source(source.file, workdir);
  } else if (operand.kind == Operand::Kind::manifest) {
    for (const ManifestSuite& suite : selected_suites(operand))
      bytes += remove_project_builds(suite, workdir);
  }
  return bytes;
}

}  // namespace

std::uintmax_t clean_workdir(const Request& request, Context& context) {
  const bool everything =
      request.whats.empty() || (request.whats.size() == 1 && lower_case(request.whats[0]) == "all");
  const std::vector<Operand> operands = read_operands(request);
  if (!fs::exists(context.workdir_root())) return 0;
  Workdir& workdir = context.workdir();
  workdir.take_for_cleaning(
      [&] { context.console().note("waiting for another paceline command to finish"); });
  if (everything) return workdir.remove_areas();
  remove_abandoned_folders(workdir.area(Area::references));
  std::uintmax_t bytes = 0;
  for (const Operand& operand : operands) bytes += clean_operand(operand, workdir);
  return bytes;
}

}  // namespace paceline
