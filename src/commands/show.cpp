#include <algorithm>

#include "commands/commands.hpp"
#include "model/error.hpp"
#include "pipeline/record/records.hpp"
#include "suite/selector.hpp"

namespace paceline {
namespace {

template <typename Case>
void keep_passing(std::vector<Case>& cases, const Strings& filters, const Strings& excludes) {
  if (filters.empty() && excludes.empty()) return;
  std::vector<CaseId> ids(cases.size());
  std::ranges::transform(cases, ids.begin(), &Case::id);
  const std::vector<bool> passes = passes_filters(ids, filters, excludes);
  std::vector<Case> kept;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (passes[i]) kept.push_back(std::move(cases[i]));
  }
  if (kept.empty()) throw UserError("--filter and --exclude leave no case to show");
  cases = std::move(kept);
}

}  // namespace

int show_command(const Invocation& invocation) {
  Strings references;
  Strings filters;
  Strings excludes;
  Outputs outputs;
  CommandFlags flags("paceline show", "Print or export stored runs, comparisons and result files.",
                     "paceline show baseline~1 -o before.csv");
  flags.operands("RUN", references, "a saved name, NAME~2, last, a run's number, or a file (last)");
  flags.list("--filter RE", filters, "only the cases whose names match");
  flags.list("--exclude RE", excludes, "leave out the cases whose names match");
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (references.empty()) references = {"last"};

  Context context = flags.context(invocation);
  std::vector<Record> records;
  for (const std::string& reference : references) {
    for (Record& record : load_records(reference, context)) records.push_back(std::move(record));
  }
  std::vector<const Result*> shown;
  for (Record& record : records) {
    if (Run* run = std::get_if<Run>(&record)) {
      keep_passing(run->results, filters, excludes);
      for (const Result& result : run->results) shown.push_back(&result);
    } else {
      keep_passing(std::get<Comparison>(record).cases, filters, excludes);
    }
  }
  require_reference_column(shown, outputs);
  write_outputs({std::move(records)}, outputs);
  return exit_status::success;
}

}  // namespace paceline
