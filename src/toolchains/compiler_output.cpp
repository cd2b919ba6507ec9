#include "toolchains/compiler_output.hpp"

#include <algorithm>
#include <filesystem>
#include <initializer_list>

#include "model/secrets.hpp"

namespace paceline {
namespace {

constexpr int most_errors = 3;
constexpr std::size_t most_error_lines = 12;
constexpr std::size_t longest_error_line = 300;
constexpr std::ptrdiff_t last_lines = 5;

bool has_any_text(std::string_view text, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts, [&](const char* part) { return has_text(text, part); });
}

bool starts_with_any(std::string_view text, std::initializer_list<const char*> starts) {
  return std::ranges::any_of(starts, [&](const char* start) { return text.starts_with(start); });
}

// As in "error:", "Error:", "error #20:" and ptxas's "error   :".
bool has_label(const std::string& line, std::string_view label) {
  const std::string text = lower_case(line);
  for (std::size_t at = text.find(label); at != std::string::npos; at = text.find(label, at + 1)) {
    const std::string_view rest = trim(std::string_view(text).substr(at + label.size()));
    const bool starts_word = at == 0 || text[at - 1] == ' ' || text[at - 1] == ':';
    if (starts_word && starts_with_any(rest, {":", "#"}) && !rest.starts_with("::")) return true;
  }
  return false;
}

bool reports_error(const std::string& line) {
  return has_label(line, "error") || has_label(line, "fatal") ||
         has_any_text(line, {"undefined reference", "cannot find", "multiple definition",
                             "relocation truncated", "unresolved symbol", "CMake Error"});
}

// Such a line follows the cause, and does not give it.
bool only_reports_failure(const std::string& line) {
  return has_any_text(line, {" exit status", "command failed with exit code", "due to errors",
                             "final link failed", "lto-wrapper failed"});
}

Strings errors_with_source_lines(const Strings& lines) {
  Strings kept;
  int errors = 0;
  bool after_error = false;
  for (const std::string& line : lines) {
    const bool is_error = reports_error(line) && !only_reports_failure(line);
    if ((is_error && ++errors > most_errors) || kept.size() == most_error_lines) break;
    after_error = is_error || (after_error && line.starts_with(' '));  // source lines are indented
    if (after_error) kept.push_back(line);
  }
  return kept;
}

// "ptxas /tmp/tmpxft_1-6_a.ptx, line 38; error   : ..." names a file that is gone.
std::string without_temporary_file(const std::string& line) {
  const std::size_t end = line.find("; ");
  const bool names_one = line.starts_with("ptxas /") && has_text(line, "/tmpxft_");
  return names_one && end != std::string::npos ? "ptxas" + line.substr(end + 1) : line;
}

// In "FILE:12:3: remark" and in nvcc's "FILE(12): warning".
bool is_about_other_code(const std::string& line) {
  const std::string file =
      std::filesystem::path(line.substr(0, line.find_first_of(":("))).lexically_normal();
  if (has_text(file, "harness/include/paceline/")) return !file.ends_with("/host_loops.hpp");
  return file.starts_with("/usr/include/") ||
         has_any_text(file, {"/include/c++/", "/lib/gcc/", "/lib/clang/"});
}

}  // namespace

std::string first_errors(std::string_view compiler_output) {
  const Strings lines = split(trim(compiler_output), '\n');
  Strings kept = errors_with_source_lines(lines);
  if (kept.empty()) {
    auto end = std::ranges::find_if(lines, only_reports_failure);
    if (end != lines.end()) ++end;
    kept.assign(end - std::min(end - lines.begin(), last_lines), end);
  }
  for (std::string& line : kept)
    line = masked(without_temporary_file(line)).substr(0, longest_error_line);
  return join(kept, "\n");
}

bool may_ask_for_output(const Strings& flags) {
  return std::ranges::any_of(flags, [](const std::string& flag) {
    const bool is_silent =
        !flag.starts_with('-') ||
        starts_with_any(flag, {"-D", "-U", "-I", "-i", "-L", "-l", "-O", "-g", "-m", "-std",
                               "-arch", "-pthread", "-Wl,-rpath", "-Wno-"});
    return !is_silent || flag == "-mllvm";
  });
}

Remarks remarks_on_own_code(std::string_view compiler_output) {
  Remarks remarks;
  Strings kept;
  bool is_left_out = false;
  bool is_include_chain = false;  // it starts at a file that paceline wrote
  for (const std::string& line : split(trim(compiler_output), '\n')) {
    if (!line.empty() && !line.starts_with(' ')) {
      is_left_out = is_about_other_code(line);
      is_include_chain = line.starts_with("In file included from ");
      // It answers a flag of the omp-target back end.
      if (has_text(line, "note: disable pass tree-sincos")) continue;
    }
    if (is_include_chain) continue;
    if (is_left_out) {
      ++remarks.lines_left_out;
    } else {
      kept.push_back(line);
    }
  }
  remarks.text = join(kept, "\n");
  return remarks;
}

}  // namespace paceline
