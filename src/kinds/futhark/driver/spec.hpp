// Reads the data sets in a Futhark program's test blocks, so that each can be run by itself.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/case_id.hpp"
#include "model/text.hpp"

namespace paceline {

struct FutharkDataset {
  enum class Input { literal, random, file, script, script_file };
  enum class Check { none, given, generated };  // `output`, `auto output`

  std::string entry;
  std::string label;  // the quoted name, if it has one
  int index = 0;      // in its block
  Strings tags;       // its own and the program's
  Input input = Input::literal;
  std::string values;  // what stands between the braces, or the file's name
  Check check = Check::none;
  std::string expected;       // "{ 3f32 }" or "@ sum.out"
  std::string expected_file;  // of the latter

  std::string name() const;

  // A test block with only this data set, as `futhark bench --spec-file` takes it.
  std::string spec() const;
};

// In the order of the source, once for each entry point. As in `futhark bench`, those that expect
// an error or are tagged nobench or disable are left out. Errors name `origin` and the line.
std::vector<FutharkDataset> read_futhark_datasets(std::string_view source,
                                                  const std::string& origin);

// The same for a spec file: one block that is no comment.
std::vector<FutharkDataset> read_futhark_spec(std::string_view spec, const std::string& origin);

// The program with these data sets in place of its own.
std::string with_futhark_datasets(std::string_view source,
                                  const std::vector<FutharkDataset>& datasets);

// Those of each data set. No two of one entry point are the same.
std::vector<Params> futhark_params_of(const std::vector<FutharkDataset>& datasets);

}  // namespace paceline
