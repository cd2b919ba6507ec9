// The flags of Unified Runtime's benchmark runner, in paceline's terms.
#pragma once

#include "commands/outputs.hpp"
#include "dropins/ur/measuring.hpp"

namespace paceline {

struct UrOptions {
  std::string workdir;
  UrRequest job;
  bool is_dry_run = false;

  Strings compares;
  std::string compare_type = "latest";
  int compare_max = 10;
  std::optional<double> epsilon;

  std::string results_folder;  // empty: WORKDIR/results
  std::string output_folder;
  bool wants_full_markdown = false;
  bool wants_html = false;
  Outputs outputs;

  Strings warnings;  // of the flags that have no effect here
};

// Nothing if it printed the help instead.
std::optional<UrOptions> read_ur_options(const Invocation& invocation);

}  // namespace paceline
