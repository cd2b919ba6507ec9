#include "kinds/futhark/source.hpp"

#include "formats/scan.hpp"
#include "toolchains/file_state.hpp"

namespace paceline {

FutharkSource read_futhark_source(const fs::path& file, const std::string& origin,
                                  const FutharkOptions& options) {
  FutharkSource source{fs::absolute(file).lexically_normal(), read_file(file)};
  source.datasets = options.spec_file.empty()
                        ? read_futhark_datasets(source.text, origin)
                        : read_futhark_spec(read_file(options.spec_file), options.spec_file);
  return source;
}

std::optional<fs::path> find_program_under(const Settings& environment, const std::string& name) {
  if (!environment.contains("PATH") || name.find('/') != std::string::npos) {
    return find_program(name);
  }
  for (const std::string& folder : split(environment.at("PATH"), ':')) {
    if (auto found = find_program(fs::path(".") / folder / name)) return found;
  }
  return std::nullopt;
}

std::string futhark_complaint(const Finished& finished) {
  const std::string said = without_markup(finished.output + finished.errors);
  const std::string text(trim(said.substr(0, said.find("If you find this error message"))));
  return text.empty() ? "futhark " + finished.exit.describe() : text;
}

std::string futhark_reason(const std::string& output) {
  LineScanner lines(output);
  while (const auto line = lines.next()) {
    if (has_text(line->text, "error: ") || has_text(line->text, "cannot find")) {
      return last_line(line->text);
    }
  }
  return last_line(output);
}

FutharkFiles::FutharkFiles(const FutharkSource& source, const fs::path& compiler,
                           const FutharkOptions& options)
    : program_(source.file), sources_{{source.file, source.text}} {
  const fs::path folder = program_.parent_path();
  const Finished imports =
      run_tool({.argv = {compiler, "imports", "." / program_.filename()}, .directory = folder});
  for (const std::string& name : split(imports.output, '\n')) {
    if (name.empty() || !fs::is_regular_file(folder / name)) continue;
    sources_.emplace((folder / name).lexically_normal(), read_file(folder / name));
  }
  if (!imports.exit.ok()) error_ = futhark_complaint(imports);

  add_data_file(program_.filename().string() + "." + options.tuning_extension);
  for (const FutharkDataset& dataset : source.datasets) {
    using Input = FutharkDataset::Input;
    add_data_file(dataset.expected_file);
    if (dataset.input == Input::script) add_files_in_script(dataset.values);
    if (dataset.input != Input::file && dataset.input != Input::script_file) continue;
    add_data_file(dataset.values);
    if (dataset.input == Input::script_file && fs::is_regular_file(folder / dataset.values)) {
      add_files_in_script(read_file(folder / dataset.values));
    }
  }
}

// A missing one is for Futhark to report, as the failure of its data set.
void FutharkFiles::add_data_file(const std::string& name) {
  const fs::path file = (program_.parent_path() / name).lexically_normal();
  std::error_code no_path;
  if (fs::is_regular_file(file, no_path) && !sources_.contains(file)) data_.insert(file);
}

// Such as ($loaddata "points.in").
void FutharkFiles::add_files_in_script(const std::string& script) {
  const Strings parts = split(script, '"');
  for (std::size_t quoted = 1; quoted < parts.size(); quoted += 2) add_data_file(parts[quoted]);
}

std::string FutharkFiles::identity() const {
  std::string facts;
  FileDigests digests;
  for (const auto& [file, text] : sources_) facts += file.string() + digest(text);
  for (const fs::path& file : data_) facts += file.string() + digests.of(file);
  return digest(facts);
}

void FutharkFiles::copy_to(const fs::path& root) const {
  const auto make_room = [&](const fs::path& file) {
    fs::path place = root / file.relative_path();
    fs::create_directories(place.parent_path());
    return place;
  };
  for (const auto& [file, text] : sources_) write_file(make_room(file), text);
  for (const fs::path& file : data_) {
    const fs::path place = make_room(file);
    if (!fs::is_symlink(place)) fs::create_symlink(file, place);
  }
}

}  // namespace paceline
