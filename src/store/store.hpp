// Every run and comparison of a workdir, in one SQLite file that several commands may share.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/run_entry.hpp"
#include "process/files.hpp"
#include "store/run_name.hpp"

namespace paceline {

class StoreDatabase;

// How many finished runs without a name are kept. An unfinished run stays until it is removed.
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
  // Makes the file and its folder if need be. A newer or damaged store is refused untouched. One on
  // a read-only or full disk can be read.
  explicit Store(const std::filesystem::path& file);
  Store(Store&& other) noexcept;
  ~Store();

  // Starts an incomplete run with no cases, and claims it. `request` is kept for --resume.
  RunId begin(const Record& header, const std::string& request);
  // For --resume. Throws if a live process is writing that run.
  void claim(RunId id);
  // Committed at once, or in a long burst within a fifth of a second. Replaces an earlier one of
  // the same case and machine, in its place.
  void add(RunId id, const Result& result);
  void add(RunId id, const CaseVerdict& verdict);
  // Flushes every Store of this process. Call it before deleting the only other copy of a case.
  static void commit_added_cases();
  // Rewrites all but the cases, `complete` included.
  void update(RunId id, const Record& header);

  void set_request(RunId id, const std::string& request);

  // Updates the header, and releases the claim.
  void finish(RunId id, const Record& header);

  // A whole record in one transaction, under its own name and date.
  RunId save(const Record& record);

  // Saves those that their names do not have yet, all or none, and returns how many. A record with
  // a date is known if its date and figures are. One without is known by its figures, or gets
  // `now`.
  std::size_t save_unless_known(std::vector<Record> records, const std::string& now);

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

  // As `history`, for `base` and the earlier runs of its name. They hold only the cases of
  // `loaded`, and only the main metric's value, which is much faster to read.
  std::vector<Run> history_of_values(RunId base, const Run& loaded, std::size_t newest);

  // Much faster than `load`, since it reads only an index.
  void scan_values(RunId id, const std::function<void(const StoredValue&)>& visit);

  // It keeps its date. Throws if a live process is writing that run.
  void rename(RunId id, const std::string& name);

  // All or none, also on a full disk. Throws if a live process is writing one of them.
  void remove(const std::set<RunId>& ids);
  void remove(RunId id) { remove(std::set{id}); }

 private:
  RunId insert_run(const Record& record, const std::string& header, const std::string& request);
  std::filesystem::path claim_file(RunId id) const;
  std::optional<FileLock> try_claim(RunId id) const;
  bool is_claimed_by_another(RunId id) const;
  void drop_claim(RunId id);
  void delete_run(RunId id);
  void note_finish(RunId id, const Provenance& about);
  bool has_run_like(const Provenance& about, const std::string& fingerprint);

  std::map<RunId, FileLock> claims_;  // they outlast the database's last commit
  std::unique_ptr<StoreDatabase> database_;
};

}  // namespace paceline
