#include "formats/result_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>

#include "formats/known_formats.hpp"
#include "model/error.hpp"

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

}  // namespace

std::vector<Record> read_result_file(const std::filesystem::path& file) {
  return read_results(read_result_text(file), file.string());
}

}  // namespace paceline
