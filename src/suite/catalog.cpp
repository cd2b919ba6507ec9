#include "suite/catalog.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "backends/backend.hpp"
#include "formats/description_json.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

struct VariantName {
  std::string stem;
  Column column;
};

std::optional<VariantName> variant_name(const fs::path& file, const Strings& backends) {
  if (file.extension() != ".cpp" && backend_of_source(file) == nullptr) return std::nullopt;
  Strings parts = split(file.stem().string(), '.');
  if (parts.size() < 3) return std::nullopt;
  const Column column{parts[parts.size() - 2], lower_case(parts.back())};
  const bool is_word = !column.variant.empty() &&
                       column.variant.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") ==
                           std::string::npos;
  const bool is_backend =
      column.backend == "cpu" || std::ranges::count(backends, column.backend) > 0;
  if (!is_word || !is_backend || column.variant == portable_variant) return std::nullopt;
  parts.resize(parts.size() - 2);
  return VariantName{join(parts, "."), column};
}

}  // namespace

fs::path installed_folder(const std::string& part) {
  // In a build folder, and after `cmake --install`.
  for (const char* data : {"share/paceline", PACELINE_DATA_FROM_BIN}) {
    const fs::path folder = own_folder() / data / part;
    if (fs::is_directory(folder)) return fs::canonical(folder);
  }
  throw UserError("{} is missing; install paceline with `cmake --install`, not by copying it",
                  (own_folder() / PACELINE_DATA_FROM_BIN / part).lexically_normal().string());
}

std::vector<BuiltInSource> built_in_sources() {
  const fs::path suites = installed_folder("suites");
  std::vector<BuiltInSource> sources;
  for (const fs::path& folder : entries_of(installed_folder("descriptions"))) {
    for (const fs::path& described : entries_of(folder)) {
      const fs::path file = suites / folder.filename() / described.stem();  // triad.cpp.json
      if (described.extension() != ".json" || !fs::exists(file)) continue;
      sources.push_back({folder.filename(), file,
                         description_from_json(parse_json(read_file(described), described))});
    }
  }
  return sources;
}

bool is_variant_file(const fs::path& file, const Strings& backends) {
  return variant_name(file, backends).has_value();
}

std::vector<VariantFile> variants_beside(const fs::path& source, const Strings& backends) {
  std::multimap<int, VariantFile> by_generality;
  for (const fs::path& file : entries_of(source.parent_path())) {
    const std::optional<VariantName> name = variant_name(file, backends);
    if (!name || (name->stem != source.stem() && name->stem != "all")) continue;
    const bool for_cpu = name->column.backend == "cpu";
    const int generality = (name->stem == "all" ? 2 : 0) + (for_cpu ? 1 : 0);
    for (const std::string& backend :
         for_cpu ? backend_names(&Backend::runs_plain_code) : Strings{name->column.backend}) {
      by_generality.emplace(generality, VariantFile{{backend, name->column.variant}, file});
    }
  }
  std::vector<VariantFile> variants;
  for (const auto& [generality, variant] : by_generality) {
    if (std::ranges::count(variants, variant.column, &VariantFile::column) == 0)
      variants.push_back(variant);
  }
  return variants;
}

}  // namespace paceline
