// Tells which driver suits a file, and how it was built, without running it.
#include <fstream>

#include "drivers/driver.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

// The place among `marks` of one that the ELF file holds. Reading stops at the first block with
// any.
std::optional<std::size_t> find_mark(const fs::path& file, const Strings& marks) {
  std::ifstream stream(file, std::ios::binary);
  std::string window;
  std::string block(std::size_t{1} << 20, '\0');
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0) {
    if (window.empty() && !block.starts_with("\177ELF")) break;
    window.erase(0, window.size() - std::min<std::size_t>(window.size(), 64));
    window.append(block, 0, stream.gcount());
    for (std::size_t index = 0; index < marks.size(); ++index) {
      if (window.find(marks[index]) != std::string::npos) return index;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string driver_of_executable(const fs::path& file) {
  Strings marks;
  Strings owners;
  for (const Driver& driver : all_drivers()) {
    marks.insert(marks.end(), driver.marks.begin(), driver.marks.end());
    owners.resize(marks.size(), driver.name);
  }
  const auto found = find_mark(file, marks);
  return found ? owners[*found] : command_driver;
}

bool has_address_sanitizer(const fs::path& executable) {
  return find_mark(executable, {join({"__asan", "init"}, "_")}).has_value();
}

std::string driver_of_source(const fs::path& file) {
  const std::string text = read_file(file);
  const auto has = [&](const char* mark) { return text.find(mark) != std::string::npos; };
  const bool is_gbench = has("benchmark/benchmark.h") || has("benchmark::State");
  return is_gbench && !has("PACELINE_BENCHMARK") ? gbench_driver : native_driver;
}

}  // namespace paceline
