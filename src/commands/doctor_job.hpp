// `paceline doctor`: the toolchains and devices found, and how to get each one that is missing.
#pragma once

#include "output/exports/output.hpp"
#include "request/request.hpp"

namespace paceline {

struct Diagnosis {
  std::string thing;
  bool is_found = false;
  std::string detail;  // what was found, or the way to get it
};

std::vector<Diagnosis> diagnose(const Request& request, Context& context);

// As JSON, or else as a table.
std::string render_diagnoses(const std::vector<Diagnosis>& diagnoses, Format format);

}  // namespace paceline
