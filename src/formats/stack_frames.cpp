#include "formats/stack_frames.hpp"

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

}  // namespace

std::string at_users_line(std::span<const std::string> frames) {
  for (const std::string& frame : frames) {
    const std::optional<SourceLine> line = source_line_in(frame);
    if (line && is_users_source(line->file))
      return fmt::format(" at {}:{}", line->file.filename().string(), line->number);
  }
  return "";
}

}  // namespace paceline
