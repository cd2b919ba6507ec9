// Builds the programs of source files, for the back ends that work here.
#pragma once

#include "kinds/kind.hpp"

namespace paceline {

// Each group's implementation has a Recipe. A back end that does not work here is left out with a
// note, unless it was asked for by name: then its cases fail.
void build_source_programs(std::vector<CaseGroup*> groups, BuildContext& context);

// Where the user's flags may have asked for it, such as -Xptxas -v or -fopt-info.
void show_compiler_output(const Recipe& recipe, const BuiltProgram& built, BuildContext& context);

}  // namespace paceline
