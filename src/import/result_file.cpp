#include "import/result_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "import/known_formats.hpp"
#include "model/error.hpp"
#include "model/masking.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

void check_result_size(const std::filesystem::path& file, std::uintmax_t size) {
  if (size <= largest_result_file) return;
  throw UserError("{}: a result file may hold at most 1 GiB; split the run with --filter",
                  file.string());
}

// A pipe has no size beforehand, so the limit is also kept while reading.
std::string read_result_text(const std::filesystem::path& file) {
  std::error_code no_size;
  const auto size = std::filesystem::file_size(file, no_size);
  if (!no_size) check_result_size(file, size);

  std::ifstream stream(file, std::ios::binary);
  std::string text;
  if (!no_size) text.reserve(size);
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    check_result_size(file, text.size() + stream.gcount());
    text.append(block.data(), stream.gcount());
  }
  if (!stream.eof()) {
    throw UserError("{}: cannot read it: {}", file.string(),
                    std::generic_category().message(errno));
  }
  return text;
}

// Such as 2024-05-17 or 20240517, with no further digit at either end.
std::string date_in_name(std::string_view name) {
  for (std::size_t start = 0; start < name.size(); ++start) {
    std::string_view rest = name.substr(start);
    if (start > 0 && is_digits(name.substr(start - 1, 1))) continue;
    if (!rest.starts_with("19") && !rest.starts_with("20")) continue;
    Strings parts;
    for (const std::size_t digits : {4, 2, 2}) {
      if (rest.find_first_of("-_.") == 0) rest.remove_prefix(1);
      if (rest.size() < digits || !is_digits(rest.substr(0, digits))) break;
      parts.emplace_back(rest.substr(0, digits));
      rest.remove_prefix(digits);
    }
    if (parts.size() == 3 && !is_digits(rest.substr(0, 1))) return utc_time(join(parts, "-"));
  }
  return "";
}

}  // namespace

std::vector<Record> read_result_file(const std::filesystem::path& file) {
  std::vector<Record> records = read_results(read_result_text(file), file.string());
  for (Record& record : records) mask_secrets(record);
  return records;
}

std::vector<Record> read_dated_records(const std::filesystem::path& file) {
  const std::string named = date_in_name(file.filename().string());
  std::vector<Record> records = read_result_file(file);
  for (Record& record : records) {
    if (provenance_of(record).started.empty()) provenance_of(record).started = named;
  }
  return records;
}

std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = lower_case(entry->path().filename().string());
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (name.ends_with(".json") && entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace paceline
