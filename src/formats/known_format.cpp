#include "formats/known_format.hpp"

#include "model/error.hpp"

namespace paceline {

KnownFormat::Records foreign_records(Run run) {
  if (run.results.empty()) throw UserError("it lists no benchmarks; the run may have ended early");
  number_repeated_cases(run.results);
  KnownFormat::Records records;
  records.emplace_back(std::move(run));
  return records;
}

}  // namespace paceline
