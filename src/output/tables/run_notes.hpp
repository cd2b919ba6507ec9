// What is said above and below a run's table, in the terminal and in Markdown alike. The text is
// not yet escaped for either.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "output/tables/run_grid.hpp"

namespace paceline {

struct Footnote {
  std::string message;
  std::string first_case;
  std::size_t cases = 0;
  Strings logs;         // of the first few failures
  std::string command;  // that repeats the first case, if it failed

  std::string subject() const;           // saxpy/n=1000@omp and 3 more cases
  std::string command_and_logs() const;  // indented, printable lines
};

// Messages, flags and spills, numbered from 1 as they are met. Identical ones share a number.
class Footnotes {
 public:
  // Gives the mark for the result's cell: [1], [1,3], or nothing.
  std::string add(const Result& result);
  const std::vector<Footnote>& all() const { return notes_; }

 private:
  std::size_t add_message(const std::string& message, const Result& result);

  std::vector<Footnote> notes_;
  std::map<std::string, std::size_t> numbers_;
};

// Whether a GPU's timed calls found their data in its cache.
bool ran_from_cache(const Result& result);

// Names the kernel that has the most local memory. Empty if none has any.
std::string spill_note(const Result& result);

// Name, date and revision, as far as they are known.
std::string provenance_line(const Provenance& about);

// A line per device with its columns, then the tolerances and the meaning of the marks in use.
Strings run_legend(const Run& run, const RunGrid& grid);

std::string run_counts(const Run& run);

// Empty if the run is complete.
std::string incomplete_note(const Provenance& about);

}  // namespace paceline
