// Intel's GPU driver stack, built from source for `paceline ur --compute-runtime`.
#pragma once

#include "projects/project.hpp"
#include "request/context.hpp"

namespace paceline {

struct DriverStack {
  std::string tag;  // of compute-runtime; empty: that of the shipped manifest
  bool with_igc = false;
  bool no_rebuild = false;
  bool refetch = false;
};

// The result's environment runs a program under it, and its revision is the tag. An unknown tag is
// a UserError. The builds stay as they are until this process ends.
BuiltProject build_driver_stack(const DriverStack& stack, Context& context, bool no_wait = false);

}  // namespace paceline
