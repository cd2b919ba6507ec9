#include "core/reference.hpp"

#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <vector>

#include "core/clock.hpp"

namespace paceline::detail {
namespace {

using Blocks = std::vector<std::span<char>>;

// A file is these two numbers, then the expected values of each checked array.
struct CacheHeader {
  std::uint64_t inputs = 0;  // covers inputs that come from outside the source, such as a file
  std::uint64_t values = 0;
};

std::uint64_t inputs_checksum(Arrays& arrays) {
  std::uint64_t total = 0;
  for (Array& array : arrays) {
    total = Random(total + array.bytes())();
    if (array.has_initial_values()) total += array.initial_checksum();
  }
  return total;
}

std::uint64_t values_checksum(const Blocks& blocks) {
  std::uint64_t total = 0;
  for (const auto block : blocks) total = Random(total)() + checksum(block.data(), block.size());
  return total;
}

Blocks start_expected(Arrays& arrays) {
  Blocks blocks;
  for (Array& array : arrays) {
    if (array.is_checked()) blocks.push_back(array.start_expected());
  }
  if (blocks.empty()) {
    throw std::runtime_error("the reference has nothing to check; declare c.output or c.in_out");
  }
  return blocks;
}

bool load_expected(const std::string& file, Arrays& arrays) {
  std::ifstream stream(file, std::ios::binary);
  CacheHeader header;
  if (!stream.read(reinterpret_cast<char*>(&header), sizeof header)) return false;
  if (header.inputs != inputs_checksum(arrays)) return false;
  const Blocks blocks = start_expected(arrays);
  for (const auto block : blocks) stream.read(block.data(), std::ssize(block));
  return stream && header.values == values_checksum(blocks);
}

void save_expected(const std::string& file, Arrays& arrays, const Blocks& blocks) {
  const std::string draft = file + "." + std::to_string(getpid());
  const CacheHeader header{inputs_checksum(arrays), values_checksum(blocks)};
  std::ofstream stream(draft, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(&header), sizeof header);
  for (const auto block : blocks) stream.write(block.data(), std::ssize(block));
  stream.close();
  if (!stream || std::rename(draft.c_str(), file.c_str()) != 0) std::remove(draft.c_str());
}

// A check against values that the reference never set could not fail, or could not pass.
void require_expectations(Arrays& arrays) {
  bool any = false;
  for (const Array& array : arrays) {
    any = any || array.was_expected();
    if (array.role() != Role::output || array.was_expected()) continue;
    throw std::runtime_error("the reference sets no " + array.name() +
                             ".expected(i); set them, or declare it with c.scratch");
  }
  if (!any) throw std::runtime_error("the reference sets no expected value");
}

bool is_worth_keeping(double seconds, const Blocks& blocks) {
  constexpr double file_bytes_per_second = 50e6;  // low, so that cheap giants stay off the disk
  double bytes = 0;
  for (const auto block : blocks) bytes += static_cast<double>(block.size());
  return seconds > 0.02 + bytes / file_bytes_per_second;
}

}  // namespace

void find_expected_values(Arrays& arrays, FunctionRef<> reference, const std::string& cache_file) {
  if (load_expected(cache_file, arrays)) return;
  const Blocks blocks = start_expected(arrays);
  const double seconds = host_seconds(reference);
  require_expectations(arrays);
  if (!cache_file.empty() && is_worth_keeping(seconds, blocks)) {
    save_expected(cache_file, arrays, blocks);
  }
}

}  // namespace paceline::detail
