// A C++ or CUDA file of the user's, for paceline's harness or for Google Benchmark.
#include <algorithm>
#include "drivers/driver.hpp"
#include "kinds/cpp/programs.hpp"
#include "kinds/cpp/sources.hpp"
#include "kinds/included_files.hpp"
#include "kinds/program_listing.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"

namespace paceline {
namespace {

// A file describes itself, so it is built for one back end first.
Recipe describing_recipe(const Operand& operand, BuildContext& context) {
  const Request& request = context.request();
  const fs::path source = at_revision(operand.path, context);
  if (const Backend* only = backend_of_source(source))
    return {source, {only->name, portable_variant}};
  const std::string driver = request.driver.empty() ? driver_of_source(source) : request.driver;
  return {source,
          {driver == gbench_driver ? gbench_driver : reference_backend().name, portable_variant}};
}

void list_harness_source(const Operand& operand, const Recipe& recipe, const fs::path& executable,
                         BuildContext& context, Listing& listing) {
  const Description description =
      context.describe({.command = {{executable}, context.request().environment}});
  if (description.benchmarks.empty()) {
    throw UserError("{} has no PACELINE_BENCHMARK; `paceline init NAME` writes an example",
                    operand.text);
  }
  std::set<std::string> names;
  for (const BenchmarkInfo& info : description.benchmarks) {
    if (!names.insert(info.name).second) {
      throw UserError("{}: two benchmarks are named {}; give one a .name(\"...\")", operand.text,
                      info.name);
    }
    if (operand.selector.selects(info.name))
      listing.benchmarks.push_back(source_benchmark(recipe.source, description, info, operand));
  }
}

void list_built_source(const Operand& operand, const Recipe& recipe, const BuiltProgram& built,
                       BuildContext& context, Listing& listing) {
  const CaseId id{operand.path.stem(), {}, recipe.column.backend};
  // A portable file is built for the reference back end even if that is not to run.
  if (id.backend != reference_backend().name) show_compiler_output(recipe, built, context);
  try {
    if (built.executable.empty()) {
      listing.failures.push_back(build_failure(id, built.error, built.log));
    } else if (find_backend(id.backend) == nullptr) {
      list_program(program_for(id.backend, {{built.executable}}, context.request()),
                   {.kind = operand.kind, .origin = operand.text}, context, listing);
    } else {
      list_harness_source(operand, recipe, built.executable, context, listing);
    }
  } catch (const CaseEnded& ended) {
    listing.failures.push_back({.id = id, .status = ended.status, .message = ended.what()});
  }
}

class SourceKind : public Kind {
 public:
  SourceKind()
      : Kind({.name = "source",
              .extensions = source_extensions(),
              .uses_backends = true,
              .lists_together = true}) {}

  std::optional<Operand> recognise_file(const std::string& text,
                                        const Lookup& lookup) const override {
    std::optional<Operand> operand = Kind::recognise_file(text, lookup);
    if (operand && is_variant_file(operand->path, backend_names())) {
      throw UserError("{} is a variant; name the benchmark's own file, and choose it with -b",
                      text);
    }
    return operand;
  }

  // A case's name, such as saxpy/n=5@omp, of a file in the folder.
  std::optional<Operand> recognise_name(const std::string& text,
                                        const Lookup& lookup) const override {
    const std::string stem = text.substr(0, text.find_first_of("/@"));
    for (const std::string& extension : traits.extensions) {
      if (!stem.empty() && stem != text && lookup.is_file(stem + extension))
        return Operand{this, text, lookup.path_of(stem + extension), parse_selector(text)};
    }
    return std::nullopt;
  }

  void list(std::span<const Operand> operands, BuildContext& context,
            Listing& listing) const override {
    std::vector<const Operand*> buildable;
    std::vector<Recipe> recipes;
    for (const Operand& operand : operands) {
      const Recipe recipe = describing_recipe(operand, context);
      const Backend* backend = find_backend(recipe.column.backend);
      if (const auto reason =
              backend ? check_toolchain(*backend, context.toolchain()) : Unavailable()) {
        listing.failures.push_back({.id = {operand.path.stem(), {}, backend->name},
                                    .status = Status::failed,
                                    .message = *reason});
        continue;
      }
      buildable.push_back(&operand);
      recipes.push_back(recipe);
    }
    const std::vector<BuiltProgram> built = context.build(recipes);
    for (std::size_t i = 0; i < built.size(); ++i)
      list_built_source(*buildable[i], recipes[i], built[i], context, listing);
  }

  // A Google Benchmark source has been built for its listing.
  void prepare(std::span<CaseGroup* const> groups, BuildContext& context) const override {
    std::vector<CaseGroup*> unbuilt;
    for (CaseGroup* const& group : groups) {
      if (group->implementation->build.has_value()) {
        unbuilt.push_back(group);
      } else {
        Kind::prepare({&group, 1}, context);
      }
    }
    build_source_programs(unbuilt, context);
  }

  std::set<std::string> settings_reaching(const CaseGroup& group,
                                          const Request& request) const override {
    std::set<std::string> reached = Kind::settings_reaching(group, request);
    reached.merge(settings_reaching_backend(group.column().backend, request.build));
    return reached;
  }

  std::vector<fs::path> source_files(const Operand& operand,
                                     const Request& request) const override {
    const std::vector<fs::path> folders = include_folders(request.build);
    std::vector<fs::path> files = with_included_files(operand.path, folders);
    for (const VariantFile& variant : variants_beside(operand.path, backend_names()))
      std::ranges::copy(with_included_files(variant.file, folders), std::back_inserter(files));
    return files;
  }

  std::uintmax_t clean(const Operand& operand, const Workdir& workdir) const override {
    return remove_source_builds(operand.path, workdir);
  }
};

}  // namespace

const Kind& source_kind() {
  static const SourceKind kind;
  return kind;
}

}  // namespace paceline
