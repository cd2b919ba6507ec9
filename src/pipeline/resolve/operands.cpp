#include "pipeline/resolve/operands.hpp"

#include <algorithm>
#include <set>

#include "model/error.hpp"
#include "projects/git.hpp"
#include "suite/manifest.hpp"
#include "toolchains/backends.hpp"

namespace paceline {
namespace {

const std::vector<BuiltInSource>& catalog() {
  static const std::vector<BuiltInSource> sources = built_in_sources();
  return sources;
}

bool has_source_extension(const fs::path& file) {
  const std::set<std::string> extensions{".cpp", ".cc", ".cxx", ".cu"};
  return extensions.contains(file.extension());
}

fs::file_status status_of(const fs::path& path) {
  std::error_code too_long;  // as a command may be
  return fs::status(path, too_long);
}

std::optional<Operand> as_file(const std::string& text) {
  const fs::path path = fs::absolute(text).lexically_normal();
  const fs::file_status status = status_of(path);
  if (fs::is_directory(status) && fs::exists(path / manifest_file_name)) {
    return Operand{Operand::Kind::manifest, text, path / manifest_file_name};
  }
  if (!fs::is_regular_file(status)) return std::nullopt;
  if (lower_case(path.extension().string()) == ".toml")
    return Operand{Operand::Kind::manifest, text, path};
  if (has_source_extension(path)) {
    if (is_variant_file(path, backend_names())) {
      throw UserError("{} is a variant; name the benchmark's own file, and choose it with -b",
                      text);
    }
    return Operand{Operand::Kind::source, text, path};
  }
  if (access(path.c_str(), X_OK) == 0) return Operand{Operand::Kind::executable, text, path};
  return std::nullopt;
}

// prog.fut, or a case's name such as prog.fut:entry/arg0=10@c.
std::optional<Operand> as_futhark(const std::string& text) {
  constexpr std::string_view extension = ".fut";
  for (auto at = text.find(extension); at != std::string::npos; at = text.find(extension, at + 1)) {
    const std::string file = text.substr(0, at + extension.size());
    const std::string rest = text.substr(file.size());
    if (!rest.empty() && rest.find_first_of(":/@") != 0) continue;
    if (!fs::is_regular_file(status_of(file))) continue;
    const std::size_t column_at = std::min(rest.rfind('@'), rest.size());
    return Operand{Operand::Kind::futhark, text, fs::absolute(file).lexically_normal(),
                   parse_selector(rest.substr(column_at)), rest.substr(0, column_at)};
  }
  return std::nullopt;
}

Strings manifest_names(const fs::path& file = manifest_file_name) {
  Strings names;
  if (!fs::exists(status_of(file))) return names;
  for (const ManifestSuite& suite : read_manifest(file)) {
    for (const ManifestBenchmark& benchmark : suite.benchmarks)
      names.push_back(suite.name + "/" + benchmark.name);
  }
  return names;
}

Strings built_in_names() {
  Strings names;
  for (const BuiltInSource& source : catalog()) {
    for (const BenchmarkInfo& benchmark : source.description.benchmarks)
      names.push_back(source.suite + "/" + benchmark.name);
  }
  return names;
}

// A name is looked up in ./paceline.toml, among the workdir's added suites, among the built-in
// ones, and as a source file here.
std::optional<Operand> as_name(const std::string& text) {
  const std::string head = text.substr(0, text.find_first_of("/@"));
  if (head.empty()) return std::nullopt;
  const Selector suite{.name = lower_case(head)};
  const auto in_suite = [&](const std::string& name) { return suite.selects(name); };
  if (suite.name == "all") return Operand{Operand::Kind::built_in, text, {}, parse_selector(text)};

  const fs::path added = Workdir::added_suites_in(Workdir::located()) / (suite.name + ".toml");
  for (const fs::path& file : {fs::path(manifest_file_name), added, fs::path()}) {
    const bool is_manifest = !file.empty();
    const auto kind = is_manifest ? Operand::Kind::manifest : Operand::Kind::built_in;
    const Strings names = is_manifest ? manifest_names(file) : built_in_names();
    if (std::ranges::none_of(names, in_suite)) continue;
    const Selector selector = parse_selector(text);
    const auto is_named = [&](const std::string& name) {
      // A manifest's program has names of its own below the entry's.
      return selector.selects(name) ||
             (is_manifest && selector.name.starts_with(lower_case(name) + "/"));
    };
    if (std::ranges::any_of(names, is_named))
      return Operand{kind, text, fs::current_path() / file, selector};
  }
  for (const char* extension : {".cpp", ".cu"}) {
    if (head == text || !fs::is_regular_file(status_of(head + extension))) continue;
    return Operand{Operand::Kind::source, text, fs::absolute(head + extension),
                   parse_selector(text)};
  }
  return std::nullopt;
}

[[noreturn]] void refuse_operand(const std::string& text, const Request& request) {
  const fs::file_status status = status_of(text);
  if (fs::is_directory(status))
    throw UserError("the folder {} has no {}{}", text, manifest_file_name, manifest_advice(text));
  if (fs::exists(status)) throw UserError("{} is no source file, manifest or executable", text);
  const bool names_source = has_source_extension(text) || text.ends_with(".fut");
  if (text.find(' ') != std::string::npos && !names_source) {
    throw UserError("there is no benchmark \"{}\"; to time a command, add --driver command", text);
  }
  if (names_source || text.starts_with('.') || text.starts_with('/')) {
    throw UserError("there is no file {}", text);
  }
  if (request.allows_commands && names_commit(".", text)) {
    throw UserError("{0} is a git revision; compare it with `ab --base rev={0} --new rev=.`", text);
  }
  Strings known = built_in_names();
  for (const std::string& name : manifest_names()) known.push_back(name);
  for (const std::string& name : Strings(known)) known.push_back(name.substr(0, name.find('/')));
  for (const char* extension : {".cpp", ".cu", ".fut"}) {
    if (fs::exists(status_of(text + extension))) known.push_back(text + extension);
  }
  const std::string name = text.substr(0, text.find_first_of("=@"));
  throw UserError("there is no benchmark \"{}\"; the nearest are {}", text,
                  join(nearest_names(name, known)));
}

// A mistyped name or path is an error, and not a command that fails.
bool could_be_command(const std::string& text) {
  const bool is_one_word = text.find_first_of(" \t\n;|&<>($`") == std::string::npos;
  return !is_one_word || text == ":" || find_program(text).has_value();
}

Operand read_operand(const std::string& text, const Request& request) {
  if (trim(text).empty()) throw UserError("an operand is empty");
  if (request.driver == command_driver) return {Operand::Kind::command, text};
  if (const auto operand = as_futhark(text)) return *operand;
  if (const auto operand = as_file(text)) return *operand;
  if (const auto operand = as_name(text)) return *operand;
  if (const auto program = find_program(text); program && !request.driver.empty()) {
    return {Operand::Kind::executable, text, *program};
  }
  if (request.allows_commands && could_be_command(text)) return {Operand::Kind::command, text};
  refuse_operand(text, request);
}

}  // namespace

std::vector<Operand> read_operands(const Request& request) {
  std::vector<Operand> operands;
  for (const std::string& text : request.whats) operands.push_back(read_operand(text, request));
  return operands;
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

std::vector<BuiltInSource> built_in_sources_for(const Selector& selector) {
  std::vector<BuiltInSource> sources = catalog();
  for (BuiltInSource& source : sources) {
    std::erase_if(source.description.benchmarks, [&](const BenchmarkInfo& benchmark) {
      return !selector.selects(source.suite + "/" + benchmark.name);
    });
  }
  std::erase_if(sources,
                [](const BuiltInSource& source) { return source.description.benchmarks.empty(); });
  return sources;
}

}  // namespace paceline
