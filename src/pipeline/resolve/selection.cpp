#include "pipeline/resolve/selection.hpp"

#include <algorithm>
#include <map>
#include "pipeline/resolve/case_expansion.hpp"
#include "pipeline/resolve/operands.hpp"
#include "suite/selector.hpp"

namespace paceline {
namespace {

// Two files may each have a benchmark of the same name.
void make_names_distinct(std::vector<Benchmark>& benchmarks) {
  const auto key = [](const Benchmark& each) {
    return CaseId{each.info.name, each.info.fixed_params,
                  each.implementations.front().column.backend}
        .name();
  };
  std::map<std::string, std::set<std::string>> files;
  for (const Benchmark& each : benchmarks) files[key(each)].insert(each.file);
  for (Benchmark& each : benchmarks) {
    if (files[key(each)].size() > 1 && !each.is_built_in)
      each.info.name = each.origin + ":" + each.info.name;
  }
}

Listing list_operands(const std::vector<Operand>& operands, BuildContext& context) {
  Listing listing;
  for (const Operand& operand : operands) {
    if (!operand.kind->traits.lists_together) operand.kind->list({&operand, 1}, context, listing);
  }
  for (const Kind* kind : all_kinds()) {
    std::vector<Operand> own;
    std::ranges::copy_if(operands, std::back_inserter(own),
                         [&](const Operand& each) { return each.kind == kind; });
    if (kind->traits.lists_together && !own.empty()) kind->list(own, context, listing);
  }
  make_names_distinct(listing.benchmarks);
  return listing;
}

void apply_filters(const Request& request, std::vector<CaseGroup>& groups) {
  if (request.filters.empty() && request.excludes.empty()) return;
  std::vector<CaseId> ids;
  for (const CaseGroup& group : groups)
    ids.insert(ids.end(), group.cases.begin(), group.cases.end());
  const std::vector<bool> passes = passes_filters(ids, request.filters, request.excludes);
  std::size_t index = 0;
  for (CaseGroup& group : groups) {
    for (CaseId& id : std::exchange(group.cases, {})) {
      if (passes[index++]) group.cases.push_back(std::move(id));
    }
  }
}

}  // namespace

Selection select_cases(BuildContext& context) {
  Selection selection{read_operands(context.request(), context.command().workdir_root())};
  // First, so that bad options are refused before anything is built.
  const CaseExpansion expansion(context, selection.operands);
  selection.listing = std::make_unique<Listing>(list_operands(selection.operands, context));
  selection.groups = expansion.cases_of(*selection.listing);
  apply_filters(context.request(), selection.groups);
  std::erase_if(selection.groups, [](const CaseGroup& group) { return group.cases.empty(); });
  return selection;
}

}  // namespace paceline
