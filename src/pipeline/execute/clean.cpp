#include "pipeline/execute/clean.hpp"

#include "pipeline/resolve/operands.hpp"
#include "process/private_folder.hpp"

namespace paceline {

std::uintmax_t clean_workdir(const Request& request, Context& context) {
  const bool everything =
      request.whats.empty() || (request.whats.size() == 1 && lower_case(request.whats[0]) == "all");
  const std::vector<Operand> operands = read_operands(request, context.workdir_root());
  if (!fs::exists(context.workdir_root())) return 0;
  Workdir& workdir = context.workdir();
  workdir.take_for_cleaning(
      [&] { context.console().note("waiting for another paceline command to finish"); });
  if (everything) return workdir.remove_areas();
  remove_abandoned_folders(workdir.area(Area::references));
  std::uintmax_t bytes = 0;
  for (const Operand& operand : operands) bytes += operand.kind->clean(operand, workdir);
  return bytes;
}

}  // namespace paceline
