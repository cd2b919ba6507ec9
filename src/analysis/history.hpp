// Each case's values over many runs, and the steps in them.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/run.hpp"
#include "stats/steps.hpp"

namespace paceline {

struct HistoryRun {
  Provenance about;
  double seconds = 0;  // since 1970
};

// The runs of one name on one machine.
struct Track {
  std::string name;
  std::string machine;  // as people read it; empty if all tracks have the same
  std::string label() const { return machine.empty() ? name : name + " on " + machine; }
};

struct HistoryLine {
  std::size_t track = 0;
  std::vector<std::uint32_t> runs;  // in order of date
  std::vector<double> values;       // of each of those
  std::vector<Step> steps;
};

struct CaseHistory {
  CaseId id;
  Metric metric;        // its name, unit and direction
  std::string command;  // that repeats it
  std::vector<HistoryLine> lines;
};

struct History {
  std::vector<HistoryRun> runs;  // in order of date
  std::vector<Track> tracks;
  std::vector<CaseHistory> cases;
  double margin = 0.02;
};

struct HistoryStep {
  const CaseHistory* of;
  const Track* track;
  Step step;
  const HistoryRun* before;  // the last run of the old level
  const HistoryRun* after;

  double ratio() const;  // new cost over old: above 1 is worse
};

// The newest first, and of one run the worst first. They point into the history.
std::vector<HistoryStep> list_steps(const History& history);

// Keeps only the main values of runs. They may come in any order, but of two with the same date the
// later one comes first. A case's command is that of the first run with it.
class HistoryBuilder {
 public:
  // Its date must be known.
  void begin_run(const Provenance& about);

  // `load` gives the whole result, and is called once for each case, and each time for a Google
  // Benchmark with several threads. Those values are brought to the scale of the newest.
  void add(const std::string& name, const std::string& machine, double value,
           const std::string& unit, const std::function<Result()>& load);

  // The lines have no steps until `find_history_steps` adds them.
  History finish() &&;

 private:
  struct Point {
    std::uint32_t source;
    double value;
  };
  // One machine's part of one run.
  struct Source {
    std::uint32_t run;
    std::string machine;
  };
  struct Scale {
    Result newest;
    double seconds;  // its date
  };

  double on_newest_scale(std::size_t number, const Result& result, double value);
  std::vector<std::size_t> make_tracks();

  History history_;
  std::vector<Source> sources_;
  std::map<std::string, std::uint32_t> sources_of_run_;
  std::unordered_map<std::string, std::size_t> case_numbers_;
  std::vector<std::vector<Point>> points_;  // of each case
  std::map<std::size_t, Scale> scales_;     // of the cases with several threads
};

void find_history_steps(History& history, double margin);

}  // namespace paceline
