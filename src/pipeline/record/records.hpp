// Stored runs and result files, by the names that commands take for them.
#pragma once

#include "pipeline/record/baseline.hpp"
#include "store/store.hpp"

namespace paceline {

// Looking must not make a workdir.
std::optional<Store> existing_store(Context& context);

// The same, but it throws UserError, naming `reference`, if there is none.
Store store_with(const std::string& reference, Context& context);

// A stored run comes before a file of the same name, which ./NAME reaches.
bool is_result_file(const std::string& reference, Context& context);

// NAME, NAME~2, last or a run's number, or else a result file, which may hold several.
std::vector<Record> load_records(const std::string& reference, Context& context);

// Throws UserError for what holds no run, or several.
Run load_run(const std::string& reference, Context& context);

std::vector<RunEntry> stored_runs(Context& context);

// All of them or none. Returns how many.
std::size_t remove_runs(const Strings& references, Context& context);

// Returns the run's number.
RunId rename_run(const std::string& reference, const std::string& name, Context& context);

// Nothing is stored unless every file can be read. Returns how many records there were.
std::size_t import_files(const Strings& files, const std::string& name, Context& context);

}  // namespace paceline
