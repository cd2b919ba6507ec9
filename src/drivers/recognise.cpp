#include "drivers/recognise.hpp"

#include <fstream>

#include "process/files.hpp"
#include "protocol/plan.hpp"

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
  // In two parts, so that paceline's own executable does not hold the mark.
  const std::string native_mark = join({"paceline-benchmark", "protocol-1"}, "-");
  const std::string gbench_mark = join({"RunSpecified", "Benchmarks"}, "");           // a symbol
  const std::string static_gbench_mark = join({"[--benchmark", "list_tests="}, "_");  // its help

  const auto found = find_mark(file, {native_mark, gbench_mark, static_gbench_mark});
  if (!found) return command_driver;
  return *found == 0 ? native_driver : gbench_driver;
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
