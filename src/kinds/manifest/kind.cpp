// A paceline.toml: projects that build themselves, and the programs to run of them.
#include <algorithm>

#include "kinds/kind.hpp"
#include "kinds/manifest/inputs.hpp"
#include "kinds/manifest/listing.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "projects/project_tree.hpp"
#include "suite/manifest.hpp"
#include "suite/manifest_tables.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

Strings entry_names(const fs::path& file, const Lookup& lookup) {
  Strings names;
  if (!fs::exists(lookup.status_of(file))) return names;
  // As it was typed, for messages.
  for (const ManifestSuite& suite : read_manifest(lookup.request.build.folder / file)) {
    for (const ManifestBenchmark& entry : suite.benchmarks)
      names.push_back(suite.name + "/" + entry.name);
  }
  return names;
}

bool builds_own_folder(const ManifestProject& project) {
  return project.is_local() && (project.cmake || !project.build.empty());
}

bool builds_working_tree(const ManifestSuite& suite) {
  return builds_own_folder(suite) || std::ranges::any_of(suite.components, builds_own_folder);
}

void pin_suites(const Operand& operand, const Request& request, Context& context) {
  try {
    for (const ManifestSuite& suite : selected_suites(operand)) {
      pin_project_revisions(suite, {.rev = request.rev, .no_rebuild = request.no_rebuild},
                            context.workdir());
    }
  } catch (const UserError&) {
    return;
  }
}

class ManifestKind : public Kind {
 public:
  ManifestKind() : Kind({.name = "manifest", .needs_whole_folder = true}) {}

  std::optional<Operand> recognise_file(const std::string& text,
                                        const Lookup& lookup) const override {
    const fs::path path = lookup.path_of(text);
    if (fs::is_directory(lookup.status_of(path)) && fs::exists(path / manifest_file_name))
      return Operand{this, text, path / manifest_file_name};
    if (lookup.is_file(path) && lower_case(path.extension().string()) == ".toml")
      return Operand{this, text, path};
    return std::nullopt;
  }

  // In ./paceline.toml, and then among the workdir's added suites.
  std::optional<Operand> recognise_name(const std::string& text,
                                        const Lookup& lookup) const override {
    const Selector suite{.name = suite_in(text)};
    if (suite.name.empty() || suite.name == "all") return std::nullopt;
    const fs::path added = Workdir::added_suites_in(lookup.workdir) / (suite.name + ".toml");
    for (const fs::path& file : {fs::path(manifest_file_name), added}) {
      const Strings names = entry_names(file, lookup);
      if (std::ranges::none_of(names, std::bind_front(&Selector::selects, suite))) continue;
      const Selector selector = parse_selector(text);
      if (std::ranges::any_of(names, std::bind_front(reaches_entry, selector)))
        return Operand{this, text, lookup.path_of(file), selector};
    }
    return std::nullopt;
  }

  Strings known_names(const Lookup& lookup) const override {
    return entry_names(manifest_file_name, lookup);
  }

  void list(std::span<const Operand> operands, BuildContext& context,
            Listing& listing) const override {
    for (const Operand& operand : operands) list_manifest(operand, context, listing);
  }

  std::set<std::string> settings_reaching(const CaseGroup& group,
                                          const Request& request) const override {
    std::set<std::string> reached = Kind::settings_reaching(group, request);
    reached.insert({"sycl", "ur", "adapter"});  // as placeholders, and in the environment
    return reached;
  }

  std::vector<Command> commands(const Operand& operand) const override {
    std::vector<Command> all;
    for (const ManifestSuite& suite : selected_suites(operand)) {
      Settings placeholders = placeholders_known_to(suite);
      if (suite.is_local() && !builds_own_folder(suite)) placeholders["source"] = suite.folder;
      for (const ManifestBenchmark& entry : suite.benchmarks) {
        for (const Params& params : combinations(entry.params))
          all.push_back(benchmark_command(entry, params, placeholders));
      }
    }
    return all;
  }

  void protect_inputs(const Operand& operand, const Request& request) const override {
    for (const ManifestSuite& suite : selected_suites(operand))
      protect_suite_inputs(suite, request);
  }

  WatchedSources pin_sources(const Operand& operand, const Request& request,
                             Context& context) const override {
    pin_suites(operand, request, context);
    WatchedSources watched{{operand.path}};
    if (is_working_tree(request.rev) && !request.no_rebuild &&
        std::ranges::any_of(selected_suites(operand), builds_working_tree)) {
      watched.tree = tree_root(fs::canonical(operand.folder));
      std::ranges::copy(source_files_in(watched.tree, context.workdir(), kind_extensions()),
                        std::back_inserter(watched.files));
    }
    return watched;
  }

  fs::path repository(const Operand& operand, const Strings& revisions,
                      Context& context) const override {
    for (const ManifestSuite& suite : selected_suites(operand)) {
      if (suite.archive) {
        throw UserError(
            "{} comes from an archive, which has no commits; to bisect what builds it, add --repo "
            "and --build",
            suite.name);
      }
      if (suite.git.empty()) continue;
      for (const std::string& rev : revisions) follow_revision(suite.git, rev, context.workdir());
      return fetch_history(suite.git, revisions, context.workdir());
    }
    return operand.folder;
  }

  std::uintmax_t clean(const Operand& operand, const Workdir& workdir) const override {
    std::uintmax_t bytes = 0;
    for (const ManifestSuite& suite : selected_suites(operand))
      bytes += remove_project_builds(suite, workdir);
    return bytes;
  }

  Strings remote_places(const Operand& operand) const override {
    Strings places = Kind::remote_places(operand);
    for (const ManifestSuite& suite : selected_suites(operand)) places.push_back(suite.name);
    return places;
  }
};

}  // namespace

const Kind& manifest_kind() {
  static const ManifestKind kind;
  return kind;
}

}  // namespace paceline
