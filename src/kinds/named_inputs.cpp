#include "kinds/named_inputs.hpp"

#include <glob.h>

#include <algorithm>

#include "kinds/kind.hpp"
#include "request/overwriting.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_script_bytes = std::size_t{1} << 20;

bool is_script_or_source(const fs::path& file) {
  static const Strings extensions =
      split(".sh .py .pl .R .c .h .hpp .cuh " + join(kind_extensions(), " "), ' ');
  std::error_code unusable;
  return fs::is_regular_file(file, unusable) &&
         (std::ranges::count(extensions, file.extension().string()) > 0 ||
          start_if_readable(file, 2) == "#!");
}

// A comment may well show the command with its -o. Those that start with -- may name data files.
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

}  // namespace

void NamedInputs::protect_names(const std::string& text, const fs::path& folder, bool is_command) {
  for (const std::string& name : possible_names(text)) {
    // In a script, a wildcard may as well stand in a pattern or a comment.
    for (const fs::path& file :
         is_command ? files_called(name, folder) : std::vector{folder / name}) {
      protect_input(file);
      if (is_script_or_source(file) && seen_.insert(fs::canonical(file)).second)
        protect_names_in(file);
    }
  }
}

void NamedInputs::protect_names_in(const fs::path& script) {
  Strings lines = split(start_if_readable(script, most_script_bytes), '\n');
  // The script that calls paceline, or prints how to, names the output itself.
  std::erase_if(lines, [](const std::string& line) {
    return is_comment_line(line) || line.find("paceline ") != std::string::npos;
  });
  for (const fs::path& folder : std::set{folder_, script.parent_path()})
    protect_names(join(lines, "\n"), folder, false);
}

void protect_named_inputs(const std::string& text) {
  if (has_protected_outputs()) NamedInputs(".").protect(text);
}

void protect_inputs(const Request& request, const std::vector<Operand>& operands) {
  const BuildSettings& build = request.build;
  Strings texts{request.prepare, request.remote.setup, build.cxxflags, build.cflags, build.link};
  for (const Strings& list : {request.whats, request.program_arguments, request.params})
    texts.insert(texts.end(), list.begin(), list.end());
  for (const auto& [name, value] : request.environment) texts.push_back(value);
  NamedInputs inputs(build.folder.empty() ? "." : build.folder);
  for (const std::string& text : texts) inputs.protect(text);

  for (const Operand& operand : operands) {
    inputs.protect(operand.path);
    for (const fs::path& file : operand.kind->source_files(operand, request)) protect_input(file);
    operand.kind->protect_inputs(operand, request);
  }
}

}  // namespace paceline
