#include "kinds/futhark/options.hpp"

#include <algorithm>
#include <array>

#include "model/error.hpp"

namespace paceline {
namespace {

struct FutharkOptionRow {
  std::string_view name;
  std::string FutharkOptions::* last = nullptr;
  Strings FutharkOptions::* all = nullptr;
  bool chooses_datasets = false;
};

constexpr std::array futhark_option_table{
    FutharkOptionRow{"--futhark", &FutharkOptions::compiler},
    FutharkOptionRow{"--backend", &FutharkOptions::backend},
    FutharkOptionRow{"--json", &FutharkOptions::json_file},
    FutharkOptionRow{"--runner", &FutharkOptions::runner},
    FutharkOptionRow{"--tuning", &FutharkOptions::tuning_extension},
    FutharkOptionRow{"--pass-compiler-option", nullptr, &FutharkOptions::compiler_options},
    FutharkOptionRow{"--pass-option", nullptr, &FutharkOptions::program_options},
    FutharkOptionRow{"-p", nullptr, &FutharkOptions::program_options},
    FutharkOptionRow{"--entry-point", &FutharkOptions::entry, nullptr, true},
    FutharkOptionRow{"-e", &FutharkOptions::entry, nullptr, true},
    FutharkOptionRow{"--spec-file", &FutharkOptions::spec_file, nullptr, true},
    FutharkOptionRow{"--exclude-case", nullptr, &FutharkOptions::excluded_tags, true},
};

// Futhark takes the start of a long name for the name, unless it could be another's too.
const FutharkOptionRow* find_futhark_option(std::string_view name) {
  const auto fits = [&](const FutharkOptionRow& row) {
    return row.name == name || (name.starts_with("--") && row.name.starts_with(name));
  };
  if (std::ranges::count_if(futhark_option_table, fits) != 1) return nullptr;
  return std::ranges::find_if(futhark_option_table, fits);
}

}  // namespace

FutharkOptions read_futhark_options(const Strings& arguments) {
  FutharkOptions options;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const bool is_long = word.starts_with("--");
    const std::string name = word.substr(0, is_long ? word.find('=') : 2);
    const FutharkOptionRow* row = find_futhark_option(name);
    if (row == nullptr) {
      if (word.starts_with("--sk")) options.skips_compilation = true;
      options.for_each_call.push_back(word);
      continue;
    }
    if (word == name && ++i == arguments.size()) {
      throw UserError("futhark bench's option {} needs a value", name);
    }
    const std::string value =
        word == name ? arguments[i] : word.substr(name.size() + (is_long ? 1 : 0));
    if (row->last != nullptr) options.*row->last = value;
    if (row->all != nullptr) (options.*row->all).push_back(value);
    if (row->chooses_datasets) continue;
    options.for_each_call.push_back(word);
    if (word == name) options.for_each_call.push_back(value);
  }
  return options;
}

}  // namespace paceline
