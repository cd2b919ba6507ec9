// Takes samples of one data set with `futhark bench`.
#pragma once

namespace paceline {

// Its program is a script that adds its arguments to a `futhark bench` of a compiled program. A
// task's own name is that of the spec file, beside the script, that holds its data set.
inline constexpr const char* futhark_driver = "futhark";

// Beside the script: the root of a tree in which the user's files have their absolute paths.
inline constexpr const char* futhark_copy_folder = "copy";

}  // namespace paceline
