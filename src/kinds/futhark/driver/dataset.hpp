// What the name of a Futhark data set tells about the arguments of the entry point.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"
#include "model/text.hpp"

namespace paceline {

// The back end of results that do not name one.
inline constexpr const char* unknown_futhark_backend = "futhark";
inline constexpr const char* dataset_param = "dataset";

struct FutharkArgument {
  std::string typed;           // 2.0f32, -1.0e-2f64, true, [1024]f32, [1i32, 2i32]
  std::string bare;            // a scalar without its type (2.0), or an array's element count
  std::optional<Value> value;  // `bare` as a value; empty for a random scalar such as f32
};

struct FutharkArguments {
  std::vector<FutharkArgument> known;  // from the first on; never one that was cut short
  bool complete = false;               // false for a truncated name, a file, a script or a label
};

FutharkArguments futhark_arguments(std::string_view dataset);

// The parameters of each data set of one entry point: arg0, arg1 and so on, and the whole name as
// `dataset` where the arguments are not all known or are those of another data set.
std::vector<Params> futhark_params(const Strings& datasets);
std::vector<Params> futhark_params(const Strings& datasets,
                                   const std::vector<FutharkArguments>& of_each);

// "prog.fut:entry", or "prog.fut" for main.
std::string futhark_benchmark(const std::string& program, const std::string& entry);

// Whether Futhark's error about a data set means wrong, timeout or failed.
Status futhark_status(std::string_view error);

}  // namespace paceline
