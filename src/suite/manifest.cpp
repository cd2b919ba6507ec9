#include "suite/manifest.hpp"

#include <algorithm>

#include "suite/manifest_tables.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_components = 1000;

const std::vector<ManifestField>& named_tables(const ManifestField& tables) {
  if (tables.kind != ManifestField::Kind::table || tables.children.empty()) {
    tables.refuse(fmt::format("needs a name; write [{}.NAME]", tables.key));
  }
  std::set<std::string> names;
  for (const ManifestField& table : tables.children) {
    if (table.kind != ManifestField::Kind::table) {
      table.refuse(fmt::format("belongs under a [{}.NAME]", tables.key));
    }
    claim_name(table, table.key, names);
    if (table.key.find('/') != std::string::npos) {
      table.refuse(fmt::format("a {}'s name cannot hold a /", tables.key));
    }
  }
  return tables.children;
}

class ComponentGraph {
 public:
  ComponentGraph(const ManifestField& root, const fs::path& folder) {
    const ManifestField* tables = root.find("component");
    if (tables == nullptr) return;
    if (tables->children.size() > most_components) {
      tables->refuse(fmt::format("a manifest may have {} at most; split it", most_components));
    }
    for (const ManifestField& table : named_tables(*tables)) {
      nodes_.emplace(table.key, Node{&table, read_project_table(table, folder, {})});
    }
    Strings path;
    for (const ManifestField& table : tables->children) add(table, table.key, path, all_);
  }

  const std::vector<ManifestProject>& all() const { return all_; }

  std::vector<ManifestProject> needed_by(const ManifestField& table) const {
    std::vector<ManifestProject> ordered;
    Strings path;
    add_needs_of(table, path, ordered);
    return ordered;
  }

 private:
  struct Node {
    const ManifestField* table;
    ManifestProject project;
  };

  void add_needs_of(const ManifestField& table, Strings& path,
                    std::vector<ManifestProject>& ordered) const {
    for (const ManifestField& name : table.all_of("needs")) add(name, name.string(), path, ordered);
  }

  // `path` holds the components that wait for this one.
  void add(const ManifestField& place, const std::string& name, Strings& path,
           std::vector<ManifestProject>& ordered) const {
    if (std::ranges::count(ordered, name, &ManifestProject::name) > 0) return;
    if (!nodes_.contains(name)) place.refuse(fmt::format("there is no [component.{}]", name));
    const bool is_circle = std::ranges::count(path, name) > 0;
    path.push_back(name);
    if (is_circle) place.refuse(join(path, " needs ") + "; break the circle");
    add_needs_of(*nodes_.at(name).table, path, ordered);
    path.pop_back();
    ordered.push_back(nodes_.at(name).project);
  }

  std::map<std::string, Node> nodes_;
  std::vector<ManifestProject> all_;
};

// `cases` counts those of the whole file.
ManifestSuite read_suite(const ManifestField& table, const fs::path& folder,
                         const ComponentGraph& components, double& cases) {
  ManifestSuite suite{read_project_table(table, folder, {"benchmark"})};
  suite.components = components.needed_by(table);

  const std::string heading = fmt::format("[[suite.{}.benchmark]]", suite.name);
  const ManifestField& benchmarks = table.require("benchmark", heading);
  std::set<std::string> names;
  for (const ManifestField& each : benchmarks.one_or_many()) {
    suite.benchmarks.push_back(read_benchmark_table(each, placeholders_known_to(suite), names));
    cases += count_combinations(suite.benchmarks.back().params);
    each.locating_errors([&] { check_case_count(cases); });
  }
  if (suite.benchmarks.empty()) benchmarks.refuse("is empty; add " + heading);
  return suite;
}

ManifestField read_manifest_root(const fs::path& file) {
  ManifestField root = ManifestField::read(file);
  root.allow_keys({"suite", "component"});
  return root;
}

fs::path folder_of_manifest(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path());
}

}  // namespace

std::vector<ManifestSuite> read_manifest(const fs::path& file) {
  const ManifestField root = read_manifest_root(file);
  const fs::path folder = folder_of_manifest(file);
  const ComponentGraph components(root, folder);
  std::vector<ManifestSuite> suites;
  double cases = 0;
  for (const ManifestField& table : named_tables(root.require("suite", "[suite.NAME]"))) {
    suites.push_back(read_suite(table, folder, components, cases));
  }
  return suites;
}

std::vector<ManifestProject> read_manifest_components(const fs::path& file) {
  const ManifestField root = read_manifest_root(file);
  return ComponentGraph(root, folder_of_manifest(file)).all();
}

}  // namespace paceline
