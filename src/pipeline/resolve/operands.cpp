#include "pipeline/resolve/operands.hpp"

#include <algorithm>
#include "model/error.hpp"
#include "projects/git.hpp"
#include "suite/manifest.hpp"

namespace paceline {
namespace {

Strings names_to_suggest(const std::string& text, const Lookup& lookup) {
  Strings known;
  for (const Kind* kind : all_kinds())
    std::ranges::move(kind->known_names(lookup), std::back_inserter(known));
  for (const std::string& name : Strings(known)) known.push_back(name.substr(0, name.find('/')));
  for (const std::string& extension : kind_extensions()) {
    if (lookup.is_file(text + extension)) known.push_back(text + extension);
  }
  return known;
}

[[noreturn]] void refuse_operand(const std::string& text, const Lookup& lookup) {
  const fs::file_status status = lookup.status_of(text);
  if (fs::is_directory(status)) {
    throw UserError("the folder {} has no {}{}", text, manifest_file_name,
                    manifest_advice(lookup.path_of(text)));
  }
  if (fs::exists(status)) throw UserError("{} is no source file, manifest or executable", text);
  const bool names_source =
      std::ranges::count(kind_extensions(), fs::path(text).extension().string()) > 0;
  if (text.find(' ') != std::string::npos && !names_source) {
    throw UserError("there is no benchmark \"{}\"; to time a command, add --driver command", text);
  }
  if (names_source || text.starts_with('.') || text.starts_with('/'))
    throw UserError("there is no file {}", text);
  if (lookup.request.allows_commands && names_commit(lookup.request.folder(), text)) {
    throw UserError("{0} is a git revision; compare it with `ab --base rev={0} --new rev=.`", text);
  }
  const std::string name = text.substr(0, text.find_first_of("=@"));
  throw UserError("there is no benchmark \"{}\"; the nearest are {}", text,
                  join(nearest_names(name, names_to_suggest(text, lookup))));
}

Operand read_operand(const std::string& text, const Lookup& lookup) {
  if (trim(text).empty()) throw UserError("an operand is empty");
  if (lookup.request.driver == command_driver) return {&command_kind(), text};
  for (const auto recognise : {&Kind::recognise_file, &Kind::recognise_name}) {
    for (const Kind* kind : all_kinds()) {
      if (auto operand = (kind->*recognise)(text, lookup)) return std::move(*operand);
    }
  }
  refuse_operand(text, lookup);
}

}  // namespace

std::vector<Operand> read_operands(const Request& request, const fs::path& workdir) {
  std::vector<Operand> operands;
  for (const std::string& text : request.whats) {
    Operand& operand = operands.emplace_back(read_operand(text, {request, workdir}));
    operand.folder = operand.path.empty() ? request.folder() : operand.path.parent_path();
  }
  return operands;
}

std::vector<Operand> operands_before_checkout(const Request& request, const fs::path& workdir) {
  if (has_text(join(request.whats), "{repo}")) return {};
  return read_operands(request, workdir);
}

Strings default_whats(const Strings& otherwise) {
  return fs::exists(manifest_file_name) ? Strings{manifest_file_name} : otherwise;
}

std::string manifest_advice(const fs::path& folder) {
  const bool has_cmake = fs::exists(folder / "CMakeLists.txt");
  return fmt::format(R"(. For a project, write one such as:

  [suite.mine]
  {}
  [[suite.mine.benchmark]]
  name = "bench"
  run = ["{}/my_benchmark"])",
                     has_cmake ? "cmake = true" : R"(build = [["make", "CXX={cxx}"]])",
                     has_cmake ? "{build}" : "{source}");
}

}  // namespace paceline
