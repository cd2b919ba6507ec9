// Reads what `futhark bench` prints, from version 0.4 on, and sneaker's .bench files, which have
// two lines in front of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/run.hpp"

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

bool is_futhark_text(std::string_view text);

// The time is Futhark's mean, without samples. A .bench file also gives back end and machine.
// Errors name the line; the caller adds the file.
Run run_from_futhark_text(std::string_view text);

}  // namespace paceline
