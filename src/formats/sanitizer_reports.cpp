#include "formats/sanitizer_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include "model/text.hpp"

namespace paceline {
namespace {

struct SourceLine {
  std::filesystem::path file;
  std::string number;
};

// A path may have blanks in it, so it is best known by its first slash.
std::string_view path_ending(std::string_view text) {
  constexpr std::string_view frame_label = "Frame:";
  if (const auto label = text.find(frame_label); label != std::string_view::npos)
    text = trim(text.substr(label + frame_label.size()));
  if (text.starts_with('/')) return text;
  const std::size_t root = text.find(" /");
  return text.substr((root != std::string_view::npos ? root : text.rfind(' ')) + 1);
}

// The first FILE.EXTENSION:NUMBER in the frame.
std::optional<SourceLine> source_line_in(std::string_view frame) {
  for (std::size_t colon = frame.find(':'); colon != std::string_view::npos;
       colon = frame.find(':', colon + 1)) {
    const std::string_view rest = frame.substr(colon + 1);
    const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789"));
    if (number.empty() || number == "0") continue;
    const std::filesystem::path file = path_ending(frame.substr(0, colon));
    if (file.has_extension()) return SourceLine{file.lexically_normal(), std::string(number)};
  }
  return std::nullopt;
}

// The program may have been built elsewhere, so these are known by their names alone.
bool is_users_source(const std::filesystem::path& file) {
  constexpr std::array roots{"/usr/include/", "/usr/lib/", "/usr/local/include/",
                             "/usr/local/cuda"};
  constexpr std::array parts{"/harness/include/paceline/",
                             "/harness/core/",
                             "/harness/arrays/",
                             "/harness/check/",
                             "/harness/meters/",
                             "/harness/tolerance/",
                             "/harness/backends/",
                             "/include/c++/",
                             "/lib/clang/",
                             "/lib/gcc/",
                             "-linux/include/",
                             "/compiler-rt/",
                             "/libsanitizer/",
                             "/libstdc++-v3/",
                             "/sysdeps/",
                             "/paceline_backend.hpp",
                             "_atomic_functions.h",
                             "_intrinsics.h"};
  // The C library's and the compiler's own sources keep the relative paths that they were built at.
  if (file.is_relative() && (file.extension() == ".c" || file.extension() == ".S")) return false;
  const std::string path = std::filesystem::path("/") / file;
  const auto is_under = [&](const char* root) { return path.starts_with(root); };
  const auto has = [&](const char* part) { return path.find(part) != std::string::npos; };
  return std::ranges::none_of(roots, is_under) && std::ranges::none_of(parts, has);
}

using ReportLines = std::span<const std::string>;

constexpr std::size_t longest_fault_text = 200;

std::optional<std::string> text_after_mark(const std::string& line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == std::string::npos) return std::nullopt;
  return line.substr(at + mark.size(), longest_fault_text);
}

// Later stacks tell where the memory came from.
ReportLines first_host_stack(ReportLines lines) {
  const auto is_frame = [](const std::string& line) { return trim(line).starts_with('#'); };
  const auto first = std::ranges::find_if(lines, is_frame);
  return {first, std::find_if_not(first, lines.end(), is_frame)};
}

// " (WRITE of size 4)", from the line that follows a report's first.
std::string access_in(ReportLines report) {
  if (report.size() < 2) return "";
  const std::string& line = report[1];
  if (!line.starts_with("READ of size") && !line.starts_with("WRITE of size")) return "";
  return fmt::format(" ({})", lower_case(line.substr(0, line.find(" at "))));
}

// A sanitizer that cannot start prints an error without a summary.
std::optional<std::string> address_finding(ReportLines report) {
  for (const std::string& line : report) {
    const auto summary = text_after_mark(line, "SUMMARY: AddressSanitizer: ");
    if (!summary) continue;
    const std::string kind = summary->substr(0, summary->find(' '));
    if (kind == "out-of-memory") break;
    return fmt::format("AddressSanitizer: {}{}{}", kind, access_in(report),
                       at_users_line(first_host_stack(report)));
  }
  return std::nullopt;
}

std::string undefined_finding(ReportLines report, const std::string& kind) {
  std::string place = at_users_line(report.first(1));
  if (place.empty()) place = at_users_line(first_host_stack(report));
  return fmt::format("UBSan: {}{}", kind, place);
}

// What compute-sanitizer printed itself, less its mark and the blank after that.
Strings compute_sanitizer_lines(const std::string& output) {
  constexpr std::string_view mark = "=========";
  Strings lines;
  for (const std::string& line : split(output, '\n')) {
    const std::size_t at = line.find(mark);
    if (at == std::string::npos) continue;
    const std::string rest = line.substr(at + mark.size());
    if (rest.empty() || rest.starts_with(' ')) lines.push_back(rest.substr(rest.empty() ? 0 : 1));
  }
  return lines;
}

// Empty unless the line starts a finding.
std::string device_fault_in(std::string heading) {
  for (const std::string_view level : {"error: ", "warning: "}) {
    if (lower_case(heading).starts_with(level)) heading.erase(0, level.size());
  }
  if (heading.find("Race reported between") != std::string::npos) return "a race in shared memory";
  if (heading.starts_with("Host API memory access error"))
    return "a copy of device memory that is not allocated or was never written";
  constexpr std::array starts{"Invalid ",     "Uninitialized ", "Potential ",      "Misaligned ",
                              "Out-of-range", "Illegal ",       "Warp ",           "Stack overflow",
                              "Malloc/Free ", "Use-after-free", "Use-before-alloc"};
  const auto begins = [&](const char* start) { return heading.starts_with(start); };
  if (std::ranges::none_of(starts, begins)) return "";
  return heading.substr(0, std::min(heading.find(" at "), longest_fault_text));
}

// A finding's further lines are indented.
ReportLines device_finding_at(ReportLines lines) {
  const auto goes_on = [](const std::string& line) { return line.starts_with(' '); };
  return {lines.begin(), std::find_if_not(lines.begin() + 1, lines.end(), goes_on)};
}

}  // namespace

std::string at_users_line(std::span<const std::string> frames) {
  for (const std::string& frame : frames) {
    const std::optional<SourceLine> line = source_line_in(frame);
    if (line && is_users_source(line->file))
      return fmt::format(" at {}:{}", line->file.filename().string(), line->number);
  }
  return "";
}

std::optional<std::string> host_sanitizer_finding(const std::string& output) {
  const Strings all = split(output, '\n');
  for (ReportLines lines = all; !lines.empty(); lines = lines.subspan(1)) {
    if (text_after_mark(lines.front(), "ERROR: AddressSanitizer")) return address_finding(lines);
    const auto kind = text_after_mark(lines.front(), ": runtime error: ");
    // A benchmark may print those words too, but not a sanitizer's stack.
    if (kind && !first_host_stack(lines).empty()) return undefined_finding(lines, *kind);
  }
  return std::nullopt;
}

ComputeSanitizerReport read_compute_sanitizer(const std::string& tool, const std::string& output) {
  ComputeSanitizerReport report;
  const Strings all = compute_sanitizer_lines(output);
  for (ReportLines lines = all; !lines.empty(); lines = lines.subspan(1)) {
    const std::string& line = lines.front();
    if (line.empty() || line.starts_with(' ') || line == "COMPUTE-SANITIZER") continue;
    if (const std::string fault = device_fault_in(line); !fault.empty()) {
      return {.finding = fmt::format("compute-sanitizer {}: {}{}", tool, fault,
                                     at_users_line(device_finding_at(lines)))};
    }
    if (line.starts_with("ERROR SUMMARY: 0 ") || line.starts_with("RACECHECK SUMMARY: 0 ")) {
      report.is_clean = true;
    } else if (report.complaint.empty()) {
      report.complaint = line.substr(0, longest_fault_text);
    }
  }
  return report;
}

}  // namespace paceline
