#include "kinds/cpp/sources.hpp"

#include "model/error.hpp"

namespace paceline {
namespace {

// Existing code runs only where it was written for: it must not be labelled with another device.
Strings backends_of(const fs::path& source, const Description& description,
                    const BenchmarkInfo& info) {
  if (const Backend* only = backend_of_source(source)) return {only->name};
  if (!info.backends.empty()) return info.backends;
  return description.has_kernels ? backend_names() : backend_names(&Backend::runs_plain_code);
}

}  // namespace

Benchmark source_benchmark(const fs::path& source, const Description& description,
                           const BenchmarkInfo& info, const Operand& operand) {
  Benchmark benchmark{.kind = &source_kind(),
                      .info = info,
                      .origin = operand.text,
                      .file = source,
                      .selector = operand.selector,
                      .is_required = backend_of_source(source) != nullptr};
  const std::vector<VariantFile> variants = variants_beside(source, backend_names());
  for (const std::string& name : backends_of(source, description, info)) {
    const Backend* backend = find_backend(name);
    if (backend == nullptr) {
      throw UserError("{}: {} names the back end \"{}\"; there are {}", operand.text, info.name,
                      name, join(backend_names()));
    }
    const auto add = [&](const Recipe& recipe) {
      benchmark.implementations.push_back(
          {.column = recipe.column, .build = recipe, .has_threads = backend->has_threads});
    };
    add({source, {name, portable_variant}});
    for (const auto& [column, file] : variants) {
      if (column.backend == name) add({source, column, file});
    }
  }
  return benchmark;
}

std::uintmax_t remove_source_builds(const fs::path& source, const Workdir& workdir) {
  std::uintmax_t bytes = remove_builds_of(source, workdir);
  for (const VariantFile& variant : variants_beside(source, backend_names()))
    bytes += remove_builds_of(variant.file, workdir);
  return bytes;
}

std::vector<BuiltInSource> built_in_sources_for(const Selector& selector) {
  static const std::vector<BuiltInSource> catalog = built_in_sources();
  std::vector<BuiltInSource> sources = catalog;
  for (BuiltInSource& source : sources) {
    std::erase_if(source.description.benchmarks, [&](const BenchmarkInfo& benchmark) {
      return !selector.selects(source.suite + "/" + benchmark.name);
    });
  }
  std::erase_if(sources,
                [](const BuiltInSource& source) { return source.description.benchmarks.empty(); });
  return sources;
}

}  // namespace paceline
