// Reads what `futhark bench` prints or writes as JSON, and sneaker's files.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/known_format.hpp"

namespace paceline {

struct FutharkRow {
  std::string program;
  std::string entry;              // "main" where the heading names none
  std::string dataset;            // as printed: #0 ("1.5f32 100i64")
  std::optional<double> mean_us;  // empty if the data set failed
  std::string error;
};

// In the order of the text; none if it has no rows.
std::vector<FutharkRow> read_futhark_rows(std::string_view text, const std::string& origin);

// A result for each data set, sorted by benchmark and parameters; none for `{}`. The metrics are
// `time`, with every run as a sample, and `memory:SPACE` in bytes. The file names no back end.
std::vector<Result> read_futhark_json(const std::string& text, const std::string& origin,
                                      const std::string& backend);

KnownFormat futhark_json_format();
KnownFormat futhark_text_format();
KnownFormat sneaker_csv_format();

}  // namespace paceline
