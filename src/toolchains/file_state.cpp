#include "toolchains/file_state.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "model/text.hpp"

namespace paceline {

std::string stat_signature(const std::vector<fs::path>& files) {
  std::string facts;
  for (const fs::path& file : files) {
    struct stat status{};
    stat(file.c_str(), &status);
    facts += fmt::format("{} {} {}\n", file.string(), status.st_size, time_of_change(file).count());
  }
  return digest(facts);
}

const std::string& FileDigests::of(const std::string& file) {
  constexpr std::uintmax_t largest_digested_file = std::uintmax_t{1} << 20;
  std::string& known = digests_[file];
  if (!known.empty()) return known;
  std::error_code missing;
  const bool is_small = fs::file_size(file, missing) <= largest_digested_file;
  return known = is_small ? digest(read_file(file)) : stat_signature({file});
}

bool FileDigests::are_current(const Inputs& inputs) {
  return std::ranges::all_of(inputs,
                             [&](const auto& input) { return of(input.first) == input.second; });
}

Inputs FileDigests::record(const std::vector<std::string>& files,
                           std::chrono::system_clock::time_point build_started) {
  Inputs inputs;
  for (const std::string& file : files) {
    if (access(file.c_str(), F_OK) != 0) continue;
    inputs[file] = time_of_change(file) < build_started.time_since_epoch() ? of(file) : "unknown";
  }
  return inputs;
}

}  // namespace paceline
