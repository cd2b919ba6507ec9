// What a command found, in any format, and in the files that -o names.
#pragma once

#include "analysis/history.hpp"
#include "output/exports/output.hpp"
#include "output/figures/figure.hpp"
#include "process/files.hpp"
#include "request/console.hpp"

namespace paceline {

struct Findings {
  std::vector<Record> records;
  // Comparisons of those with stored runs. The formats that programs read keep their one shape, and
  // leave these out.
  std::vector<Record> for_readers;
  const History* history = nullptr;
};

bool is_for_readers(Format format);

// Throws UserError if the format cannot hold them, as an SVG cannot several figures.
std::string export_findings(const Findings& findings, Format format, const PlotOptions& plot,
                            Style style);

// By the file's extension. Several SVG or PNG figures become NAME-KIND.png, NAME-KIND-2.png, ...
void export_to_file(const Findings& findings, const fs::path& file, const PlotOptions& plot,
                    Console& console);

// The files of such names that are there already.
std::vector<fs::path> earlier_figures_of(const fs::path& file);

}  // namespace paceline
