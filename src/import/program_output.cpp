#include "import/program_output.hpp"

#include <algorithm>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "import/known_formats.hpp"

namespace paceline {

Strings output_format_names() {
  Strings names = known_format_names();
  std::ranges::move(velocity_format_names(), std::back_inserter(names));
  return names;
}

std::vector<Result> read_program_output(const std::string& format, const std::string& text,
                                        const std::string& origin) {
  const Strings names = output_format_names();
  if (std::ranges::count(names, format) == 0) {
    throw UserError("there is no output format \"{}\"; the formats are {}", format, join(names));
  }
  if (std::ranges::count(velocity_format_names(), format) > 0) {
    return {reading(origin, [&] { return read_velocity_output(format, without_markup(text)); })};
  }
  std::vector<Record> records = read_results(text, origin, format);
  Run* run = std::get_if<Run>(records.data());
  if (records.size() != 1 || run == nullptr || run->results.empty()) {
    throw UserError("{}: expected one run with at least one result", origin);
  }
  return std::move(run->results);
}

}  // namespace paceline
