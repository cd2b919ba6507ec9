#include "pipeline/resolve/selection.hpp"

#include <algorithm>

#include "kinds/cpp/listing.hpp"
#include "kinds/futhark/listing.hpp"
#include "kinds/manifest/listing.hpp"
#include "kinds/program_listing.hpp"
#include "pipeline/resolve/case_expansion.hpp"
#include "suite/case_filter.hpp"

namespace paceline {
namespace {

// Two files may each have a benchmark of the same name.
void tell_namesakes_apart(std::vector<Offer>& offers) {
  const auto home = [](const Offer& offer) {
    const Way& way = offer.ways.front();
    if (way.futhark) return offer.info.name;  // which holds its path
    return way.recipe ? way.recipe->source.string() : way.program.command.argv.front();
  };
  const auto key = [](const Offer& offer) {
    return CaseId{offer.info.name, offer.fixed_params, offer.ways.front().column.backend}.name();
  };
  std::map<std::string, std::set<std::string>> homes;
  for (const Offer& offer : offers) homes[key(offer)].insert(home(offer));
  for (Offer& offer : offers) {
    if (homes[key(offer)].size() > 1 && !offer.is_built_in)
      offer.info.name = offer.origin + ":" + offer.info.name;
  }
}

Offers gather_offers(const std::vector<Operand>& operands, Workshop& workshop) {
  Offers offers;
  std::vector<Operand> sources;
  for (const Operand& operand : operands) {
    if (operand.kind == Operand::Kind::built_in) {
      offer_built_ins(operand, offers);
    } else if (operand.kind == Operand::Kind::source) {
      sources.push_back(operand);
    } else if (operand.kind == Operand::Kind::futhark) {
      offer_futhark(operand, workshop, offers);
    } else if (operand.kind == Operand::Kind::manifest) {
      offer_manifest(operand, workshop, offers);
    } else {
      offer_executable_or_command(operand, workshop, offers);
    }
  }
  offer_sources(sources, workshop, offers);
  tell_namesakes_apart(offers.benchmarks);
  return offers;
}

void apply_filters(const Request& request, std::vector<SelectedCase>& cases) {
  if (request.filters.empty() && request.excludes.empty()) return;
  std::vector<CaseId> ids(cases.size());
  std::ranges::transform(cases, ids.begin(), &SelectedCase::id);
  const std::vector<bool> passes = passes_filters(ids, request.filters, request.excludes);
  std::vector<SelectedCase> kept;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (passes[i]) kept.push_back(std::move(cases[i]));
  }
  cases = std::move(kept);
}

}  // namespace

Selection select_cases(Workshop& workshop) {
  const Request& request = workshop.request();
  const std::vector<Operand> operands = read_operands(request);
  const CaseExpansion expansion(request, operands);  // refuses bad options before anything is built
  Selection selection{gather_offers(operands, workshop)};
  selection.cases = expansion.cases_of(selection.offers, workshop.context().console());
  apply_filters(request, selection.cases);
  return selection;
}

bool is_asked_for(const Request& request, const Offer& offer, const Column& column) {
  // A bare name takes the variants that work; only the back end itself must.
  const auto names = [&](const Column& chosen) {
    return chosen == column || (chosen.covers(column) && column.variant == portable_variant);
  };
  return offer.selector.column == column || request.variant == column.variant ||
         std::ranges::any_of(parse_columns(request.backends), names);
}

}  // namespace paceline
