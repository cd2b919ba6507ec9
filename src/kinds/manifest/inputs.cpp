#include "kinds/manifest/inputs.hpp"

#include <algorithm>
#include "kinds/named_inputs.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

// Once for each value of the parameters that it mentions.
void protect_manifest_text(const std::string& text, Axes params, NamedInputs& inputs) {
  std::erase_if(params, [&](const auto& axis) {
    return text.find("{" + axis.first + "}") == std::string::npos;
  });
  for (const Params& values : combinations(params)) {
    std::string filled = text;
    for (const auto& [name, value] : values)
      filled = replace_all(filled, fmt::format("{{{}}}", name), to_string(value));
    inputs.protect(filled);
  }
}

void protect_project_inputs(const ManifestProject& project) {
  NamedInputs inputs(project.folder);
  const auto protect = [&](const std::string& text) {
    inputs.protect(replace_all(text, "{source}/", "./"));
  };
  if (project.archive) protect(project.archive->url);
  for (const Download& file : project.data) protect(file.url);
  for (const auto& [name, value] : project.env) protect(value);
  if (!project.is_local()) return;
  for (const std::vector<Strings>& steps : {project.patch, project.build}) {
    for (const Strings& step : steps) std::ranges::for_each(step, protect);
  }
}

}  // namespace

void protect_suite_inputs(const ManifestSuite& suite, const Request& request) {
  for (const ManifestProject& component : suite.components) protect_project_inputs(component);
  protect_project_inputs(suite);
  if (!suite.is_local()) return;
  NamedInputs in_source(suite.folder);
  for (const ManifestBenchmark& entry : suite.benchmarks) {
    NamedInputs in_directory(suite.folder / replace_all(entry.directory, "{source}", "."));
    Axes params = parse_axes(request.params);
    params.insert(entry.params.begin(), entry.params.end());
    Strings texts = entry.run;
    texts.push_back(entry.reading.file);
    texts.insert(texts.end(), entry.reading.check_command.begin(),
                 entry.reading.check_command.end());
    for (const auto& [name, value] : entry.env) texts.push_back(value);
    for (const std::string& text : texts) {
      protect_manifest_text(text, params, in_directory);
      if (text.find("{source}/") != std::string::npos)
        protect_manifest_text(replace_all(text, "{source}/", "./"), params, in_source);
    }
  }
}

}  // namespace paceline
