#include "kinds/overwriting.hpp"

#include <glob.h>

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>

#include "kinds/included_files.hpp"
#include "kinds/manifest/listing.hpp"
#include "model/error.hpp"
#include "pipeline/resolve/operands.hpp"
#include "process/file_use.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_script_bytes = std::size_t{1} << 20;

std::vector<fs::path>& existing_outputs() {
  static std::vector<fs::path> files;
  return files;
}

std::set<fs::path>& outputs_that_were_read() {
  static std::set<fs::path> files;
  return files;
}

// A project's programs run in a copy of its tree, and read the copies of its files.
std::vector<fs::path> copies_of(const fs::path& file, const std::set<fs::path>& directories) {
  std::vector<fs::path> copies;
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(file, missing);
  for (const fs::path& directory : directories) {
    for (fs::path top = directory; top.has_relative_path(); top = top.parent_path()) {
      for (fs::path root = file.parent_path(); root.has_relative_path();
           root = root.parent_path()) {
        const fs::path copy = top / file.lexically_relative(root);
        if (fs::file_size(copy, missing) == size && !missing) copies.push_back(copy);
      }
    }
  }
  return copies;
}

class ReadOutputs {
 public:
  explicit ReadOutputs(const Plan& plan) {
    std::set<fs::path> directories;
    for (const Program& program : plan.programs) directories.insert(program.command.directory);
    for (const fs::path& output : existing_outputs()) {
      outputs_[output] = output;
      for (const fs::path& copy : copies_of(output.lexically_normal(), directories))
        outputs_[copy] = output;
    }
    const auto files = std::views::keys(outputs_);
    uses_.begin({files.begin(), files.end()});
  }
  ReadOutputs(const ReadOutputs&) = delete;
  ReadOutputs& operator=(const ReadOutputs&) = delete;
  // Also after an interruption, when the finished cases are still written.
  ~ReadOutputs() {
    static std::mutex of_machines;
    const std::lock_guard lock(of_machines);
    for (const auto& [file, use] : uses_.first_uses()) {
      if (use == Use::read) outputs_that_were_read().insert(outputs_[file]);
    }
  }

 private:
  std::map<fs::path, fs::path> outputs_;  // by themselves and their copies
  FileUseWatch uses_;
};

bool is_script_or_source(const fs::path& file) {
  const std::set<fs::path> extensions{".sh",  ".py", ".pl", ".R",   ".c",   ".cc", ".cpp",
                                      ".cxx", ".cu", ".h",  ".hpp", ".cuh", ".fut"};
  std::error_code unusable;
  return fs::is_regular_file(file, unusable) &&
         (extensions.contains(file.extension()) || start_if_readable(file, 2) == "#!");
}

// A comment may well show the command with its -o. Futhark's name data sets.
bool is_comment_line(std::string_view line) {
  line = trim(line);
  return line.starts_with("//") ||
         (line.starts_with('#') && !trim(line.substr(1)).starts_with("include"));
}

// All that may be a file's name: the whole, what stands in quotes, and each word.
std::set<std::string> possible_names(const std::string& text) {
  std::set<std::string> names{text, text.substr(text.find('=') + 1)};
  for (const char quote : {'\'', '"'}) {
    for (std::string& part : split(text, quote)) names.insert(std::move(part));
  }
  // An escaped blank is kept out of the way while the words are split.
  std::string words = replace_all(replace_all(text, "file://", " "), "\\ ", "\1");
  std::ranges::replace_if(
      words,
      [](char letter) {
        return std::string_view("<>|;&=,'\"`\t\n(){}@").find(letter) != std::string_view::npos;
      },
      ' ');
  for (const std::string& word : split(words, ' ')) names.insert(replace_all(word, "\1", " "));
  names.erase("");
  return names;
}

std::vector<fs::path> files_called(std::string name, const fs::path& folder) {
  for (const char* variable : {"PWD", "HOME"}) {
    const std::string lead = fmt::format("${}/", variable);
    if (name.starts_with(lead)) name = variable_or(variable, "") + name.substr(lead.size() - 1);
  }
  if (name.starts_with("~/")) name = variable_or("HOME", "") + name.substr(1);
  std::vector<fs::path> files{folder / name};
  // A lone * is more often a product than a wildcard.
  if (name.find_first_of("*?[") == std::string::npos ||
      name.find_first_of("./") == std::string::npos)
    return files;
  glob_t matches{};
  if (glob(files.front().c_str(), GLOB_NOSORT, nullptr, &matches) == 0)
    files.insert(files.end(), matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  return files;
}

class NamedInputs {
 public:
  explicit NamedInputs(fs::path folder) : folder_(std::move(folder)) {}

  void protect(const std::string& text) { protect_names(text, folder_, true); }

 private:
  void protect_names(const std::string& text, const fs::path& folder, bool is_command) {
    const std::set<std::string> names = possible_names(text);
    for (const std::string& name : names) {
      // In a script, a wildcard may as well stand in a pattern or a comment.
      for (const fs::path& file :
           is_command ? files_called(name, folder) : std::vector{folder / name}) {
        protect_input(file);
        if (is_script_or_source(file) && seen_.insert(fs::canonical(file)).second)
          protect_names_in(file);
      }
    }
  }

  void protect_names_in(const fs::path& script) {
    Strings lines = split(start_if_readable(script, most_script_bytes), '\n');
    // The script that calls paceline, or prints how to, names the output itself.
    std::erase_if(lines, [](const std::string& line) {
      return is_comment_line(line) || line.find("paceline ") != std::string::npos;
    });
    for (const fs::path& folder : std::set{folder_, script.parent_path()})
      protect_names(join(lines, "\n"), folder, false);
  }

  fs::path folder_;
  std::set<fs::path> seen_;
};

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

void protect_request_inputs(const Request& request) {
  const BuildSettings& build = request.build;
  Strings texts{request.prepare, request.venue.setup, build.cxxflags, build.cflags, build.link};
  for (const Strings& list : {request.whats, request.program_arguments, request.params})
    texts.insert(texts.end(), list.begin(), list.end());
  for (const auto& [name, value] : request.environment) texts.push_back(value);
  NamedInputs inputs(".");
  for (const std::string& text : texts) inputs.protect(text);

  if (join(request.whats).find("{repo}") != std::string::npos) return;  // it is not there yet
  for (const Operand& operand : read_operands(request)) {
    inputs.protect(operand.path);
    for (const fs::path& file : source_files_of(operand, request.build)) protect_input(file);
    if (operand.kind != Operand::Kind::manifest) continue;
    for (const ManifestSuite& suite : selected_suites(operand))
      protect_suite_inputs(suite, request);
  }
}

}  // namespace

void announce_output(const fs::path& file) {
  std::error_code unusable;
  if (fs::is_regular_file(file, unusable)) existing_outputs().push_back(fs::absolute(file));
}

void protect_input(const fs::path& file) {
  for (const fs::path& output : existing_outputs()) {
    std::error_code unusable;
    if (!fs::equivalent(file, output, unusable)) continue;
    throw UserError("-o {} would replace {}, which this command reads; choose another name",
                    output.lexically_proximate(fs::current_path()).string(),
                    file.lexically_normal().string());
  }
}

void protect_named_inputs(const std::string& text) {
  if (!existing_outputs().empty()) NamedInputs(".").protect(text);
}

void protect_inputs(Errand errand) {
  if (existing_outputs().empty()) return;
  for (const Request* request : errand.requests()) protect_request_inputs(*request);
}

void protect_result_in_folder(const fs::path& file) {
  constexpr std::string_view history = R"({"format": "paceline-history")";
  if (!existing_outputs().empty() && start_if_readable(file, history.size()) != history)
    protect_input(file);
}

void measure_and_note_inputs(const Plan& plan, const EventSink& events, Context& context) {
  std::optional<ReadOutputs> reads;
  if (!existing_outputs().empty()) reads.emplace(plan);
  context.host().measure(plan, events);
}

void protect_noted_input(const fs::path& output) {
  if (!outputs_that_were_read().contains(fs::absolute(output))) return;
  throw UserError(
      "-o {} would replace a file that was read while the benchmarks ran, so it was left alone; "
      "`paceline show -o FILE` writes the stored results",
      output.string());
}

}  // namespace paceline
