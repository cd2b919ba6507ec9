// libFuzzer's way into the parser that PACELINE_PARSER names; scripts/fuzz runs it.
#include <cstdint>
#include <cstdlib>

#include "fuzz/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  static const char* const name = std::getenv("PACELINE_PARSER");
  static const auto parse = paceline::test::all_parsers().at(name != nullptr ? name : "results");
  parse(std::string(bytes, bytes + count));
  return 0;
}
