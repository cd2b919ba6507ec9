#include "commands/added_suites.hpp"
#include "commands/commands.hpp"
#include "model/error.hpp"
#include "model/secrets.hpp"
#include "output/tables/text_table.hpp"

namespace paceline {
namespace {

// The manifest lies elsewhere than the folder that the path was typed in.
std::string url_or_absolute_path(const std::string& text) {
  const bool is_path = !trim(text).empty() && text.find(':') == std::string::npos;
  return is_path ? fs::absolute(text).lexically_normal().string() : text;
}

Download data_of_option(const std::string& text, bool unpack) {
  constexpr std::string_view mark = "#sha256=";
  const std::size_t at = text.rfind(mark);
  return {.url = url_or_absolute_path(text.substr(0, at)),
          .sha256 = at == std::string::npos ? "" : text.substr(at + mark.size()),
          .unpack = unpack};
}

void add_suite_source_options(Flags& flags, SuiteChanges& changes) {
  const auto origin = [&changes](const char* key, bool is_place) {
    return [&changes, key, is_place](const std::string& text) {
      changes.origin[key] = is_place ? url_or_absolute_path(text) : text;
    };
  };
  const auto data = [&changes](bool unpack) {
    return [&changes, unpack](const std::string& text) {
      changes.data.push_back(data_of_option(text, unpack));
    };
  };
  flags.group("Source");
  flags.each("--git URL", origin("git", true), "a repository's URL or path");
  flags.each("--rev REV", origin("rev", false), "its branch, tag or commit (the default branch)");
  flags.each("--archive URL", origin("archive", true), "a tar, zip or 7z file");
  flags.each("--sha256 HEX", origin("sha256", false), "its digest (that of the first download)");
  flags.each("--data URL", data(false), "a file for {data}; may end in #sha256=HEX");
  flags.each("--data-archive URL", data(true), "the same, unpacked");
}

void add_suite_build_options(Flags& flags, CMakeRecipe& cmake, bool& uses_cmake, Strings& steps) {
  flags.group("Building");
  flags.toggle("--cmake", uses_cmake, "build with CMake; the next three imply it");
  flags.each(
      "-D,--define NAME=VALUE",
      [&cmake](const std::string& text) {
        for (const auto& [name, value] : parse_settings({text}, "--define")) {
          cmake.defines[name] = value;
        }
      },
      "a CMake setting");
  flags.list("--target NAME", cmake.targets, "a CMake target (all)");
  flags.text("--cmake-folder DIR", cmake.folder, "where CMakeLists.txt is in the source");
  flags.list("--build CMD", steps, "a shell command that builds it; repeatable");
}

void add_suite_benchmark_options(Flags& flags, SuiteChanges& changes) {
  const auto key = [&changes](const Strings& path) {
    return [&changes, path](const std::string& text) { changes.keys[path] = text; };
  };
  const auto entry = [&changes](const char* table, const char* option) {
    return [&changes, table, option](const std::string& text) {
      for (const auto& [name, value] : parse_settings({text}, option)) {
        changes.keys[{table, name}] = value;
      }
    };
  };
  const auto metric = [&changes](const char* name) {
    return [&changes, name](const std::string& text) { changes.metric[name] = text; };
  };
  flags.group("One benchmark");
  flags.text("--benchmark NAME", changes.benchmark, "which to add or change (main)");
  flags.each("--run CMD", key({"run"}), "its command, such as '{build}/bench --n {n}'");
  flags.each("--driver NAME", key({"driver"}), "native, gbench or command (recognised)");
  flags.each("--directory DIR", key({"directory"}), "where it runs ({source})");
  flags.each("--env NAME=VALUE", entry("env", "--env"), "set in its environment");
  flags.each("-p,--param NAME=VALUES", entry("params", "--param"), "a sweep: n=1Ki..16Mi:x4");
  flags.each("--format NAME", key({"format"}), "of its output: compute-benchmarks, gbench, ...");
  flags.each("--pattern RE", metric("pattern"), "or a pattern, with the number in its first group");
  flags.each("--metric NAME", metric("name"), "that number's name (value)");
  flags.each("--unit UNIT", metric("unit"), "its unit: ms, GB/s, ...");
  flags.each("--better WAY", metric("better"), "lower or higher (by the unit)");
  flags.each("--file FILE", key({"file"}), "read this file, not stdout");
  flags.each("--check-pattern RE", key({"check", "pattern"}), "what a right run prints");
  flags.each("--check-command CMD", key({"check", "command"}), "exits with 0 after a right run");
}

std::string added_suites_table(const Context& context) {
  std::vector<Strings> rows;
  for (const fs::path& file : added_suite_files(context)) {
    for (const ManifestSuite& suite : read_manifest(file)) {
      const std::string source = suite.archive ? suite.archive->url : suite.git;
      rows.push_back(
          {suite.name, masked(source), suite.rev, counted(suite.benchmarks.size(), "benchmark")});
    }
  }
  if (rows.empty()) return "no suite has been added to " + context.workdir_root().string() + "\n";
  return render_text_table({}, rows, style_for(STDOUT_FILENO));
}

}  // namespace

int suite_command(const Invocation& invocation) {
  Strings operands;
  SuiteChanges changes;
  CMakeRecipe cmake;
  bool uses_cmake = false;
  CommandFlags flags(
      "paceline suite", "Keep someone else's suite in the workdir, to run it by its name.",
      "paceline suite add hashing --git https://example.org/hashing.git --rev v1.2 \\\n"
      "           --build make --run ./insert --pattern 'took ([0-9.]+) ms' --unit ms");
  flags.operands("ACTION", operands,
                 "add NAME, update NAME (alone: fetch again), remove NAME..., or list");
  add_suite_source_options(flags, changes);
  add_suite_build_options(flags, cmake, uses_cmake, changes.build);
  add_suite_benchmark_options(flags, changes);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (uses_cmake || !cmake.defines.empty() || !cmake.targets.empty() || !cmake.folder.empty()) {
    changes.cmake = cmake;
  }
  if (!invocation.program_arguments.empty()) {
    throw UserError("`paceline suite` takes nothing after --; give the command with --run");
  }

  Context context = flags.context(invocation);
  const std::string action = operands.empty() ? "list" : operands.front();
  const Strings names(operands.begin() + (operands.empty() ? 0 : 1), operands.end());
  if (action == "add" && names.size() == 1) {
    const fs::path file = add_suite(names[0], changes, context);
    print_result(fmt::format("added {} as {}\n", names[0], file.string()));
  } else if (action == "update" && names.size() == 1) {
    print_result(fmt::format("updated {}\n", update_suite(names[0], changes, context).string()));
  } else if (action == "remove" && !names.empty() && changes.is_empty()) {
    remove_suites(names, context);
    print_result(fmt::format("removed {}\n", join(names)));
  } else if (action == "list" && names.empty() && changes.is_empty()) {
    print_result(added_suites_table(context));
  } else {
    throw UserError(
        "write `paceline suite` with add NAME OPTIONS, update NAME [OPTIONS], remove NAME or list");
  }
  return exit_status::success;
}

}  // namespace paceline
