// Every run and comparison of a workdir, in one SQLite file that several commands may share.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/run_entry.hpp"
#include "process/files.hpp"
#include "store/run_name.hpp"

namespace paceline {

class StoreDatabase;

inline constexpr int unnamed_runs_kept = 20;

// The main value of a case that is ok.
struct StoredValue {
  std::string name;
  std::string machine;
  double value = 0;
  std::string unit;
  std::function<Result()> load;
};

// Every failure is a UserError. One thread uses a Store at a time.
class Store {
 public:
  // Makes the file and its folder if need be. A newer or damaged store is refused untouched.
  explicit Store(const std::filesystem::path& file);
  Store(Store&& other) noexcept;
  Store& operator=(Store&& other) noexcept;
  ~Store();

  // Starts an incomplete run with no cases, and claims it. `request` is kept for --resume.
  RunId begin(const Record& header, const std::string& request);
  // For --resume. Throws if a live process is writing that run.
  void claim(RunId id);
  // Committed at once. Replaces an earlier one of the same case and machine, in its place.
  void add(RunId id, const Result& result);
  void add(RunId id, const CaseVerdict& verdict);
  // Rewrites all but the cases, `complete` included.
  void update(RunId id, const Record& header);

  void set_request(RunId id, const std::string& request);

  // Updates the header, and releases the claim.
  void finish(RunId id, const Record& header);

  // A whole record in one transaction, under its own name and date.
  RunId save(const Record& record);

  Record load(RunId id);
  std::string request(RunId id);

  // NAME, NAME~2, last, last~1, or a run's number. A name's history is in order of date;
  // `last` counts all runs in the order in which they were stored.
  std::optional<RunId> find(const std::string& reference);
  RunId resolve(const std::string& reference);

  // The last stored first.
  std::vector<RunEntry> entries();
  // Up to `newest` runs of that name, the newest first. Comparisons are left out.
  std::vector<Run> history(const std::string& name, std::size_t newest);

  // The same of the runs before `base` under its name, and itself. They hold only its cases, with
  // only the main metric's value, which is much faster to read.
  std::vector<Run> history_of_values(RunId base, const Run& loaded, std::size_t newest);

  // Much faster than `load`, since it reads only an index.
  void scan_values(RunId id, const std::function<void(const StoredValue&)>& visit);

  // Throws if a live process is writing that run.
  void remove(RunId id);

 private:
  RunId insert_run(const Record& record, const std::string& header, const std::string& request);
  std::filesystem::path claim_file(RunId id) const;
  std::optional<FileLock> try_claim(RunId id) const;
  void drop_claim(RunId id);
  void delete_run(RunId id);
  void drop_old_unnamed_runs();

  std::unique_ptr<StoreDatabase> database_;
  std::map<RunId, FileLock> claims_;
};

}  // namespace paceline
