#include "kinds/gbench/driver/duplicates.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "formats/scan.hpp"

namespace paceline {
namespace {

// A benchmark may itself be called rolling_mean. Aggregates come as a set that includes stddev,
// and agree in their iterations.
class AggregateNames {
 public:
  explicit AggregateNames(const std::deque<GbenchRow>& rows) {
    for (const GbenchRow& row : rows) {
      if (row.name.ends_with("_stddev") || row.name.ends_with("_mean")) {
        iterations_of_[row.name].insert(row.iterations);
      }
    }
  }

  // Takes the rows in the file's order.
  void split(GbenchRow& row) {
    const auto joint = row.name.rfind('_');
    const bool may_be_one = joint != std::string::npos && row.status == Status::ok;
    const std::string base = row.name.substr(0, joint);
    if (!row.aggregate) {
      const std::string suffix = may_be_one ? row.name.substr(joint + 1) : "";
      row.aggregate = may_be_one && is_aggregate(base, suffix, row.iterations) ? suffix : "";
      if (!row.aggregate->empty()) row.name = base;
    }
    if (row.aggregate->empty()) ++repetitions_[row.name];
  }

 private:
  bool is_aggregate(const std::string& base, const std::string& suffix, double iterations) const {
    const bool is_stddev = suffix == "stddev";
    const auto partner = iterations_of_.find(base + (is_stddev ? "_mean" : "_stddev"));
    if (partner != iterations_of_.end()) return partner->second.contains(iterations);
    if (suffix != "mean" && suffix != "median") return is_stddev;
    // Where a file ends before the stddev, an aggregate's iterations still count the repetitions.
    const auto counted = repetitions_.find(base);
    return counted != repetitions_.end() && iterations > 1 && iterations == counted->second;
  }

  std::unordered_map<std::string, std::set<double>> iterations_of_;
  std::unordered_map<std::string, double> repetitions_;
};

using Namesakes = std::vector<GbenchRow*>;

// A set of aggregates ends each benchmark. A spreadsheet may have sorted it to the front.
void number_repeated_duplicates(const Namesakes& rows) {
  std::int64_t number = 1;
  std::set<std::string> aggregates;
  bool is_complete = false;  // it has repetitions, and aggregates after them
  bool has_repetitions = false;
  for (GbenchRow* row : rows) {
    const std::string aggregate = row->aggregate.value_or("");
    if (aggregate.empty() ? is_complete : aggregates.contains(aggregate)) {
      ++number;
      aggregates.clear();
      is_complete = has_repetitions = false;
    }
    if (aggregate.empty()) {
      has_repetitions = true;
    } else {
      aggregates.insert(aggregate);
      is_complete = has_repetitions;
    }
    row->instance = GbenchInstance(number, 0);
  }
}

// The library always sums up repetitions, unless they failed. So these are other benchmarks.
void number_single_duplicates(const Namesakes& rows) {
  std::int64_t number = 0;
  const GbenchRow* above = nullptr;
  for (GbenchRow* row : rows) {
    const bool fails_again = above != nullptr && row->status != Status::ok &&
                             row->status == above->status && row->message == above->message;
    if (!fails_again) ++number;
    row->instance = GbenchInstance(number, 0);
    above = row;
  }
}

bool are_repeated(const Namesakes& rows) {
  const std::string& name = rows.front()->name;
  if (const auto count = text_after(name, "/repeats:")) {
    return count->substr(0, count->find('/')) != "1";
  }
  return std::ranges::any_of(rows, [](const GbenchRow* row) { return row->aggregate != ""; });
}

using RowsByName = std::unordered_map<std::string_view, Namesakes>;

void number_duplicates(const RowsByName& report) {
  for (const auto& [name, rows] : report) {
    (are_repeated(rows) ? number_repeated_duplicates : number_single_duplicates)(rows);
  }
}

}  // namespace

// Where the file starts over, it holds another call of the program, whose rows are repetitions.
void explain_gbench_rows(std::deque<GbenchRow>& rows) {
  AggregateNames names(rows);
  RowsByName report;
  for (GbenchRow& row : rows) {
    names.split(row);
    if (row.follows_header && row.name == rows.front().name) {
      number_duplicates(std::exchange(report, {}));
    }
    if (!row.instance) report[row.name].push_back(&row);
  }
  number_duplicates(report);
}

}  // namespace paceline
