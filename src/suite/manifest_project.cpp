// The keys that [suite.NAME] and [component.NAME] share: sources, data and the build.
#include <algorithm>

#include "suite/manifest_tables.hpp"

namespace paceline {
namespace {

std::optional<CMakeRecipe> read_cmake_recipe(const ManifestField& table, const Settings& known) {
  CMakeRecipe recipe;
  if (table.kind == ManifestField::Kind::boolean) {
    return table.text == "true" ? std::optional(recipe) : std::nullopt;
  }
  table.allow_keys({"defines", "targets", "folder", "install"});
  if (const auto* defines = table.find("defines")) {
    recipe.defines = read_variables(*defines, known);
    for (const ManifestField& define : defines->entries()) {
      if (define.kind != ManifestField::Kind::boolean) continue;
      recipe.defines[define.key] = define.text == "true" ? "ON" : "OFF";
    }
  }
  for (const auto& target : table.all_of("targets")) recipe.targets.push_back(target.string());
  if (const auto* folder = table.find("folder")) {
    recipe.folder = folder->string();
    if (fs::path(recipe.folder).is_absolute()) {
      folder->refuse("would be the same at every revision; make it relative to the source");
    }
  }
  if (const auto* install = table.find("install")) recipe.install = install->boolean();
  return recipe;
}

// A path is relative to the manifest.
std::string read_location(const ManifestField& field, const fs::path& folder) {
  const std::string text(trim(field.string()));
  if (text.empty()) field.refuse("is empty; give a URL or a path");
  return text.find(':') == std::string::npos ? (folder / text).lexically_normal().string() : text;
}

std::string read_sha256(const ManifestField& field) {
  std::string digits = lower_case(trim(field.string()));
  if (digits.size() != 64 || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    field.refuse("must be the 64 hexadecimal digits that sha256sum prints");
  }
  return digits;
}

bool leaves_its_folder(const fs::path& path) {
  return path.is_absolute() || (!path.empty() && *path.lexically_normal().begin() == "..");
}

void read_origin(const ManifestField& table, ManifestProject& project) {
  if (const auto* git = table.find("git")) project.git = read_location(*git, project.folder);
  if (const auto* rev = table.find("rev")) {
    if (project.git.empty()) {
      rev->refuse("needs git = \"URL\"; for this folder's history, use --rev");
    }
    project.rev = trim(rev->string());
  }
  if (const auto* archive = table.find("archive")) {
    if (!project.git.empty()) archive->refuse("there is a git source too; keep one of them");
    const ManifestField& sha256 = table.require("sha256", R"(sha256 = "WHAT sha256sum PRINTS")");
    project.archive = {read_location(*archive, project.folder), read_sha256(sha256)};
  } else if (const auto* sha256 = table.find("sha256")) {
    sha256->refuse("needs archive = \"URL\"");
  }
}

Download read_data_file(const ManifestField& field, const fs::path& folder) {
  Download file;
  if (field.kind == ManifestField::Kind::string) {
    file.url = read_location(field, folder);
  } else {
    field.allow_keys({"url", "sha256", "name", "unpack"});
    file.url = read_location(field.require("url", R"(url = "URL")"), folder);
    if (const auto* sha256 = field.find("sha256")) file.sha256 = read_sha256(*sha256);
    if (const auto* name = field.find("name")) file.name = name->string();
    if (const auto* unpack = field.find("unpack")) file.unpack = unpack->boolean();
  }
  if (file.name.empty() && !file.unpack) {
    const std::size_t query = file.url.starts_with('/') ? file.url.size() : file.url.find('?');
    file.name = fs::path(file.url.substr(0, query)).filename();
    if (file.name.empty()) field.refuse(R"(the URL ends in no file name; add name = "NAME")");
  }
  if (leaves_its_folder(file.name)) field.refuse("the name must be a path within {data}");
  return file;
}

ExtraCheckout read_extra_checkout(const ManifestField& table, const fs::path& folder) {
  table.allow_keys({"git", "rev", "into"});
  ExtraCheckout checkout{read_location(table.require("git", R"(git = "URL")"), folder), "HEAD"};
  if (const auto* rev = table.find("rev")) checkout.rev = trim(rev->string());
  const ManifestField& into = table.require("into", R"(into = "third_party/NAME")");
  checkout.into = into.string();
  // A build's folder holds these three.
  const fs::path place = (fs::path("source") / checkout.into / "").lexically_normal();
  if (leaves_its_folder(place) || place == "." || place == "source/" || *place.begin() == "build" ||
      *place.begin() == "install") {
    into.refuse("must be a folder within the source, or one beside it such as ../NAME");
  }
  return checkout;
}

}  // namespace

Settings placeholders_known_to(const ManifestProject& project) {
  Settings known;
  for (const char* name : {"source", "build", "install", "cxx", "cxxflags", "cc", "cflags", "jobs",
                           "sycl", "ur", "adapter"}) {
    known[name] = "";
  }
  if (!project.data.empty()) known["data"] = "";
  for (const std::string& component : project.needs) {
    for (const char* folder : {".source", ".build", ".install"}) known[component + folder] = "";
  }
  return known;
}

ManifestProject read_project_table(const ManifestField& table, const fs::path& folder,
                                   const Strings& more_keys) {
  Strings keys{"git",   "rev",   "archive", "sha256", "checkouts", "data",
               "needs", "patch", "cmake",   "build",  "env"};
  keys.insert(keys.end(), more_keys.begin(), more_keys.end());
  table.allow_keys(keys);
  ManifestProject project{.name = table.key, .folder = folder};
  read_origin(table, project);
  std::set<std::string> data_names;
  for (const ManifestField& each : table.all_of("data")) {
    const Download& file = project.data.emplace_back(read_data_file(each, folder));
    if (!file.unpack) claim_name(each, file.name, data_names);
  }
  for (const ManifestField& each : table.all_of("checkouts"))
    project.checkouts.push_back(read_extra_checkout(each, folder));
  for (const ManifestField& name : table.all_of("needs")) project.needs.push_back(name.string());

  const Settings known = placeholders_known_to(project);
  for (const auto& step : table.all_of("patch")) project.patch.push_back(read_command(step, known));
  if (const auto* cmake = table.find("cmake")) project.cmake = read_cmake_recipe(*cmake, known);
  for (const auto& step : table.all_of("build")) project.build.push_back(read_command(step, known));
  if (const auto* env = table.find("env")) project.env = read_variables(*env, known);
  return project;
}

bool build_mentions(const ManifestProject& project, const std::string& placeholder) {
  const auto is_in = [&](const Command& text) { return mentions_placeholder(text, placeholder); };
  const auto is_in_step = [&](const Strings& step) { return is_in({step}); };
  return std::ranges::any_of(project.patch, is_in_step) ||
         std::ranges::any_of(project.build, is_in_step) ||
         (project.cmake && is_in({.environment = project.cmake->defines}));
}

}  // namespace paceline
