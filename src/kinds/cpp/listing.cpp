#include "kinds/cpp/listing.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "drivers/recognise.hpp"
#include "drivers/session.hpp"
#include "formats/description_json.hpp"
#include "kinds/program_listing.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "toolchains/backends.hpp"

namespace paceline {
namespace {

// Existing code runs only where it was written for: it must not be labelled with another device.
Strings backends_of(const fs::path& source, const Description& description,
                    const BenchmarkInfo& info) {
  if (source.extension() == ".cu") return {"cuda"};
  if (!info.backends.empty()) return info.backends;
  return description.has_kernels ? backend_names() : Strings{"serial", "omp"};
}

Offer source_offer(const fs::path& source, const Description& description,
                   const BenchmarkInfo& info, const Operand& operand) {
  Offer offer{
      .info = info, .own_name = info.name, .origin = operand.text, .selector = operand.selector};
  const std::vector<VariantFile> variants = variants_beside(source, backend_names());
  for (const std::string& backend : backends_of(source, description, info)) {
    if (find_backend(backend) == nullptr) {
      throw UserError("{}: {} names the back end \"{}\"; there are {}", operand.text, info.name,
                      backend, join(backend_names()));
    }
    const Column portable{backend, portable_variant};
    offer.ways.push_back({.column = portable, .recipe = Recipe{source, portable}});
    for (const auto& [column, file] : variants) {
      if (column.backend == backend)
        offer.ways.push_back({.column = column, .recipe = Recipe{source, column, file}});
    }
  }
  return offer;
}

Recipe describing_recipe(const Operand& operand, Workshop& workshop) {
  const Request& request = workshop.request();
  const fs::path source = path_at_revision(operand.path, request.rev, workshop.context().workdir());
  if (source.extension() == ".cu") return {source, {"cuda", portable_variant}};
  const std::string driver = request.driver.empty() ? driver_of_source(source) : request.driver;
  return {source, {driver == gbench_driver ? gbench_driver : "serial", portable_variant}};
}

void offer_described(const Operand& operand, const Recipe& recipe, const fs::path& executable,
                     const Workshop& workshop, Offers& offers) {
  const Program program{.command = {{executable}, workshop.request().environment}};
  const Description description =
      description_from_json(workshop.ask(Query::Kind::description, program));
  if (description.benchmarks.empty()) {
    throw UserError("{} has no PACELINE_BENCHMARK; `paceline init NAME` writes an example",
                    operand.text);
  }
  Strings names;
  for (const BenchmarkInfo& info : description.benchmarks) {
    if (std::ranges::count(names, info.name) > 0) {
      throw UserError("{}: two benchmarks are named {}; give one a .name(\"...\")", operand.text,
                      info.name);
    }
    names.push_back(info.name);
    if (operand.selector.selects(info.name))
      offers.benchmarks.push_back(source_offer(recipe.source, description, info, operand));
  }
}

}  // namespace

void offer_built_ins(const Operand& operand, Offers& offers) {
  for (const BuiltInSource& source : built_in_sources_for(operand.selector)) {
    for (const BenchmarkInfo& info : source.description.benchmarks) {
      Offer offer = source_offer(source.file, source.description, info, operand);
      offer.info.name = source.suite + "/" + info.name;
      offer.is_built_in = true;
      offers.benchmarks.push_back(std::move(offer));
    }
  }
}

void offer_sources(const std::vector<Operand>& operands, Workshop& workshop, Offers& offers) {
  std::vector<Operand> buildable;
  std::vector<Recipe> recipes;
  for (const Operand& operand : operands) {
    const Recipe recipe = describing_recipe(operand, workshop);
    const Backend* backend = find_backend(recipe.column.backend);
    if (const Unavailable lack =
            backend ? check_toolchain(*backend, workshop.toolchain()) : Unavailable()) {
      offers.failures.push_back({.id = {operand.path.stem(), {}, backend->name},
                                 .status = Status::failed,
                                 .message = *lack});
      continue;
    }
    buildable.push_back(operand);
    recipes.push_back(recipe);
  }

  const std::vector<BuiltProgram> built = workshop.build(recipes);
  const Request& request = workshop.request();
  for (std::size_t i = 0; i < built.size(); ++i) {
    const Operand& operand = buildable[i];
    const CaseId id{operand.path.stem(), {}, recipes[i].column.backend};
    try {
      if (built[i].executable.empty()) {
        offers.failures.push_back(build_failure(id, built[i].error, built[i].log));
      } else if (id.backend == gbench_driver) {
        const Program program = program_for(gbench_driver, {{built[i].executable}}, request);
        offer_program(program, {.origin = operand.text, .is_from_source = true}, workshop, offers);
      } else {
        offer_described(operand, recipes[i], built[i].executable, workshop, offers);
      }
    } catch (const CaseEnded& ended) {
      offers.failures.push_back({.id = id, .status = ended.status, .message = ended.what()});
    }
  }
}

}  // namespace paceline
