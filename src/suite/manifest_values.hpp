// The kinds of value that several keys of a manifest share, each checked as it is read.
#pragma once

#include <set>

#include "model/metric_pattern.hpp"
#include "model/run.hpp"
#include "suite/manifest_field.hpp"
#include "suite/sweep.hpp"

namespace paceline {

// `known` holds the placeholders that may be used.
std::string read_template(const ManifestField& field, const Settings& known);
Settings read_variables(const ManifestField& table, const Settings& known);

// An array of words, or a string that is a shell line.
Strings read_command(const ManifestField& field, const Settings& known);

// Names are told apart in any letter case. Adds this one to `taken`.
void claim_name(const ManifestField& field, const std::string& name, std::set<std::string>& taken);

Values read_axis(const ManifestField& field);
std::string read_check_pattern(const ManifestField& field);
double read_margin(const ManifestField& field);
std::vector<MetricPattern> read_metric_patterns(const ManifestField& field);

}  // namespace paceline
