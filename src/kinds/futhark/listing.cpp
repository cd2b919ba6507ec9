#include "kinds/futhark/listing.hpp"

#include <algorithm>

#include "kinds/futhark/builder.hpp"
#include "kinds/futhark/driver/dataset.hpp"
#include "kinds/futhark/driver/driver.hpp"
#include "kinds/program_listing.hpp"
#include "model/error.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

void check_futhark_request(const Request& request, const FutharkOptions& options,
                           Console& console) {
  if (!options.backend.empty()) throw UserError("--backend after --: name back ends with -b");
  if (!options.json_file.empty()) throw UserError("--json after --: write results with -o FILE");
  if (options.skips_compilation) {
    throw UserError("--skip-compilation after --: leave it out; builds are reused anyway");
  }
  if (request.cache == "cold" || request.seed != default_seed || request.no_rebuild) {
    console.warn("--cache, --seed and --no-rebuild do not reach Futhark programs");
  }
}

// What the operand and the options say about which data sets to run.
class DatasetChoice {
 public:
  DatasetChoice(const Operand& operand, const Request& request, const FutharkOptions& options)
      : entry_(request.entry.empty() ? options.entry : request.entry),
        excluded_tags_(options.excluded_tags),
        params_(parse_axes(request.params)) {
    const Strings parts = split(operand.within, '/');
    if (entry_.empty() && !parts[0].empty()) entry_ = parts[0].substr(1);
    // A case of main has no entry point in its name.
    if (entry_.empty() && (parts.size() > 1 || operand.selector.column)) prefers_main_ = true;
    for (const std::string& part : std::span(parts).subspan(1)) {
      (part.starts_with("threads=") ? thread_settings_ : name_parts_).push_back(part);
    }
  }

  void settle_entry(const FutharkSource& source, const std::string& name) {
    Strings entries;
    for (const FutharkDataset& dataset : source.datasets) {
      if (std::ranges::count(entries, dataset.entry) == 0) entries.push_back(dataset.entry);
    }
    if (entries.empty()) {
      throw UserError(
          "{} has no data set to run; add a test block, such as the lines \"-- ==\" and "
          "\"-- random input {{ [1000]f32 }}\"",
          name);
    }
    if (prefers_main_ && std::ranges::count(entries, "main") > 0) entry_ = "main";
    if (!entry_.empty() && std::ranges::count(entries, entry_) == 0) {
      throw UserError("{}: no entry point \"{}\" with data sets; it has {}", name, entry_,
                      join(entries));
    }
  }

  bool takes(const FutharkDataset& dataset, const Params& params) const {
    const std::string row = CaseId{.params = params}.row() + "/";
    const auto is_in_name = [&](const std::string& part) {
      return row.find("/" + part + "/") != std::string::npos;
    };
    return (entry_.empty() || entry_ == dataset.entry) &&
           std::ranges::find_first_of(dataset.tags, excluded_tags_) == dataset.tags.end() &&
           std::ranges::all_of(name_parts_, is_in_name) && has_chosen_values(params);
  }

  Axes thread_counts() const { return parse_axes(thread_settings_); }

 private:
  // Other parameters may be meant for other operands.
  bool has_chosen_values(const Params& params) const {
    return std::ranges::all_of(params_, [&](const auto& axis) {
      if (!axis.first.starts_with("arg") && axis.first != dataset_param) return true;
      const auto own = params.find(axis.first);
      return own != params.end() && std::ranges::any_of(axis.second, [&](const Value& value) {
               return to_string(value) == to_string(own->second);
             });
    });
  }

  std::string entry_;
  bool prefers_main_ = false;
  Strings excluded_tags_;
  Axes params_;
  Strings name_parts_;
  Strings thread_settings_;
};

std::vector<Implementation> futhark_implementations(
    const std::shared_ptr<const FutharkSource>& source, const FutharkDataset& dataset,
    const Columns& named) {
  std::vector<Implementation> implementations;
  for (const FutharkBackend& backend : futhark_backends()) {
    const bool is_named = std::ranges::count(named, backend.name, &Column::backend) > 0;
    const bool is_ruled_out =
        std::ranges::count(dataset.tags, std::string("no_") + backend.name) > 0;
    if (is_ruled_out || !(backend.is_default || is_named)) continue;
    implementations.push_back({{backend.name, portable_variant},
                               {.driver = futhark_driver},
                               source,
                               backend.has_threads});
  }
  return implementations;
}

// So that prog.fut, ./prog.fut and its absolute path have one history.
std::string futhark_program_name(const fs::path& file, const fs::path& folder) {
  const fs::path relative = file.lexically_relative(folder);
  return *relative.begin() == ".." ? file : relative;
}

}  // namespace

void list_futhark(const Operand& operand, BuildContext& context, Listing& listing) {
  const Request& request = context.request();
  const FutharkOptions options = futhark_options_of(request);
  check_futhark_request(request, options, context.console());
  const std::string name = futhark_program_name(operand.path, request.folder());
  const fs::path file = at_revision(operand.path, context);
  const auto source =
      std::make_shared<const FutharkSource>(read_futhark_source(file, name, options));
  DatasetChoice choice(operand, request, options);
  choice.settle_entry(*source, name);
  Columns named = context.columns();
  if (operand.selector.column) named.push_back(*operand.selector.column);

  const std::size_t listed_before = listing.benchmarks.size();
  const std::vector<Params> params = futhark_params_of(source->datasets);
  BenchmarkInfo& swept = listing.sweeps.emplace_back();
  for (std::size_t i = 0; i < params.size(); ++i) {
    const FutharkDataset& dataset = source->datasets[i];
    for (const auto& [param, value] : params[i]) swept.params[param].push_back(value);
    std::vector<Implementation> implementations = futhark_implementations(source, dataset, named);
    if (implementations.empty() || !choice.takes(dataset, params[i])) continue;
    listing.benchmarks.push_back(
        {.kind = operand.kind,
         .info = {.name = futhark_benchmark(name, dataset.entry),
                  .own_name = futhark_spec_name(dataset),
                  .fixed_params = params[i]},
         .origin = operand.text,
         .file = name,
         .implementations = std::move(implementations),
         .selector = {.params = choice.thread_counts(), .column = operand.selector.column},
         .file_name_length = name.size()});
  }
  if (listing.benchmarks.size() == listed_before) {
    throw UserError("{}: none of its data sets is chosen; `paceline list --cases {}` shows them",
                    operand.text, shell_line({name}));
  }
}

}  // namespace paceline
