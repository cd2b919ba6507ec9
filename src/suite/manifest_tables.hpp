// The parts of reading a manifest: its TOML fields, the kinds of value that keys share, and its
// tables.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "model/error.hpp"
#include "model/metric_pattern.hpp"
#include "model/run.hpp"
#include "model/text.hpp"
#include "suite/manifest.hpp"
#include "suite/sweep.hpp"

namespace paceline {

struct ManifestField {
  enum class Kind { table, array, string, number, boolean, date };

  static ManifestField read(const std::filesystem::path& file);

  // These refuse a field of another kind.
  const std::vector<ManifestField>& entries() const;  // of a table, in the file's order
  const std::string& string() const;
  bool boolean() const;
  const std::string& word() const;  // a string, number or boolean

  // An array's elements, or else this field alone.
  std::vector<ManifestField> one_or_many() const;

  // The same of a table's entry; none if there is no such key.
  std::vector<ManifestField> all_of(const std::string& wanted) const;

  void allow_keys(const Strings& known) const;
  const ManifestField* find(const std::string& wanted) const;
  const ManifestField& require(const std::string& wanted, const std::string& example) const;

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse_kind(const std::string& expected) const;

  // Adds this field's place to a UserError that `read_value` throws.
  template <typename Function>
  auto locating_errors(const Function& read_value) const {
    try {
      return read_value();
    } catch (const UserError& error) {
      refuse(error.what());
    }
  }

  std::shared_ptr<const std::string> file;
  std::size_t line = 1;
  std::string key;
  std::string full_key;  // suite.mylib.cmake
  Kind kind = Kind::table;
  std::string text;
  std::vector<ManifestField> children;
};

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

// `more_keys` are allowed in the table, and left to the caller.
ManifestProject read_project_table(const ManifestField& table, const fs::path& folder,
                                   const Strings& more_keys);

// The placeholders that the project's text may use, with empty values.
Settings placeholders_known_to(const ManifestProject& project);

// Adds the benchmark's name to `names`, and refuses one that is there already.
ManifestBenchmark read_benchmark_table(const ManifestField& table, Settings known,
                                       std::set<std::string>& names);

}  // namespace paceline
