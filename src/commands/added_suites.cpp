#include "commands/added_suites.hpp"

#include <algorithm>

#include "commands/suite_secrets.hpp"
#include "kinds/cpp/sources.hpp"
#include "kinds/manifest/suite_build.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "projects/project_downloads.hpp"
#include "projects/project_folder.hpp"

namespace paceline {
namespace {

constexpr std::size_t longest_suite_name = 100;

fs::path added_suite_file(const std::string& name, const Context& context) {
  return Workdir::added_suites_in(context.workdir_root()) / (lower_case(name) + ".toml");
}

void check_new_suite_name(const std::string& name, const Context& context) {
  const std::string lowered = lower_case(name);
  if (name.empty() || name.size() > longest_suite_name || name.starts_with('.') ||
      lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._+-") != std::string::npos) {
    throw UserError("a suite cannot be called \"{}\"; use up to {} letters, digits and . _ + -",
                    name, longest_suite_name);
  }
  if (lowered == "all" || !built_in_sources_for({.name = lowered}).empty()) {
    throw UserError("\"{}\" is built in; choose another name", name);
  }
  if (fs::exists(added_suite_file(name, context))) {
    throw UserError("the suite {0} is there already; `paceline suite update {0}` changes it", name);
  }
}

fs::path existing_suite_file(const std::string& name, const Context& context) {
  Strings known;
  for (const fs::path& file : added_suite_files(context)) {
    if (file.stem() == lower_case(name)) return file;
    known.push_back(file.stem());
  }
  throw UserError("{} has no added suite \"{}\"; {}", context.workdir_root().string(), name,
                  known.empty() ? "`paceline suite add` adds one"
                                : "the nearest are " + join(nearest_names(name, known)));
}

FileLock lock_added_suites(Context& context) {
  const fs::path folder = Workdir::added_suites_in(context.workdir().root());
  fs::create_directories(folder);
  return FileLock::acquire(folder / ".lock", FileLock::Mode::exclusive);
}

// An archive that comes without its digest is trusted as it is now.
SuiteChanges with_archive_digest(SuiteChanges changes, Context& context) {
  Settings& origin = changes.origin;
  if (!origin.contains("archive") || origin.contains("sha256")) return changes;
  context.console().begin("downloading");
  origin["sha256"] =
      learn_sha256(origin.at("archive"), context.workdir(), build_progress(context.console()));
  context.console().clear();
  context.console().note(fmt::format("{} has the SHA-256 {}; compare it with the publisher's",
                                     origin.at("archive"), origin.at("sha256")));
  return changes;
}

// The user typed options, so a line of the draft would tell them nothing.
ManifestSuite read_drafted_suite(const std::string& text, const fs::path& file) {
  const fs::path draft = file.string() + ".draft";
  write_file(draft, text);
  try {
    ManifestSuite suite = read_manifest(draft).front();
    fs::remove(draft);
    return suite;
  } catch (const ManifestError& error) {
    fs::remove(draft);
    throw UserError("{}", error.cause());
  }
}

// As it is at its origin now.
fs::path fetch_suite_source(const ManifestSuite& suite, Context& context) {
  const OnBuildOutput progress = build_progress(context.console());
  context.console().begin("fetching " + suite.name);
  refresh_sources(suite, context.workdir(), progress);
  const ProjectSource source = locate_project(suite, "", context.workdir(), progress);
  context.console().clear();
  return source.commit.empty() ? source.root
                               : shared_checkout(source.root, source.commit, context.workdir());
}

std::string recipe_in_source(const std::string& name, const fs::path& source) {
  const fs::path file = source / manifest_file_name;
  if (!fs::exists(file)) {
    throw UserError("the source of {} has no {}; say what to run with --run", name,
                    manifest_file_name);
  }
  Strings own;
  for (const ManifestSuite& suite : read_manifest(file)) {
    if (!suite.is_local()) continue;
    if (lower_case(suite.name) == lower_case(name)) {
      return extract_suite(read_file(file), suite.name, name);
    }
    own.push_back(suite.name);
  }
  if (own.size() == 1) return extract_suite(read_file(file), own.front(), name);
  throw UserError("the source's {} has {} of its own ({}); take the name of one, or add --run",
                  manifest_file_name, counted(own.size(), "suite"), join(own));
}

}  // namespace

std::vector<fs::path> added_suite_files(const Context& context) {
  std::vector<fs::path> files;
  std::error_code none_yet;
  for (const auto& entry :
       fs::directory_iterator(Workdir::added_suites_in(context.workdir_root()), none_yet)) {
    if (entry.path().extension() == ".toml") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

fs::path add_suite(const std::string& name, const SuiteChanges& changes, Context& context) {
  if (changes.origin.contains("git") == changes.origin.contains("archive")) {
    throw UserError("a suite needs one source: --git URL or --archive URL");
  }
  const FileLock lock = lock_added_suites(context);
  check_new_suite_name(name, context);
  const SuiteChanges complete = without_secrets(with_archive_digest(changes, context), context);
  fs::path file = added_suite_file(name, context);

  SuiteChanges runnable = complete;  // so that the source can be read and fetched
  if (!complete.has_benchmark()) runnable.keys[{"run"}] = "true";
  std::string text = change_manifest("", name, runnable);
  const fs::path source = fetch_suite_source(read_drafted_suite(text, file), context);
  if (!complete.has_benchmark()) {
    text = change_manifest(recipe_in_source(name, source), name, complete);
    read_drafted_suite(text, file);
  }
  fetch_private_data(changes, context);
  write_file(file, text);
  return file;
}

fs::path update_suite(const std::string& name, const SuiteChanges& changes, Context& context) {
  fs::path file = existing_suite_file(name, context);
  const FileLock lock = lock_added_suites(context);
  const std::vector<ManifestSuite> suites = read_manifest(file);
  if (changes.is_empty()) {
    for (const ManifestSuite& suite : suites) fetch_suite_source(suite, context);
    return file;
  }
  if (suites.size() > 1) throw UserError("{} has several suites; edit it by hand", file.string());
  const std::string text =
      change_manifest(read_file(file), suites.front().name,
                      without_secrets(with_archive_digest(changes, context), context));
  const ManifestSuite changed = read_drafted_suite(text, file);
  if (!changes.origin.empty()) fetch_suite_source(changed, context);
  fetch_private_data(changes, context);
  write_file(file, text);
  return file;
}

void remove_suites(const Strings& names, Context& context) {
  std::set<fs::path> files;
  for (const std::string& name : names) files.insert(existing_suite_file(name, context));
  context.workdir().take_for_cleaning(
      [&] { context.console().note("waiting for another paceline command to finish"); });
  for (const fs::path& file : files) {
    try {
      for (const ManifestSuite& suite : read_manifest(file)) {
        remove_project_builds(suite, context.workdir());
      }
    } catch (const UserError& unreadable) {
      context.console().warn(
          fmt::format("{}; its builds stay until `paceline clean`", unreadable.what()));
    }
    fs::remove(file);
  }
}

}  // namespace paceline
