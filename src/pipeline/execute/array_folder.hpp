// The files through which a job array and its submitter talk, and which job has which case.
#pragma once

#include "process/files.hpp"
#include "protocol/events.hpp"

namespace paceline {

struct ArrayFolder {
  fs::path path;

  fs::path errand() const { return path / "errand"; }
  fs::path id() const { return path / "id"; }
  // Of the job that was ready first. All jobs deal out its cases, whatever their own nodes have.
  fs::path agenda_file() const { return path / "agenda"; }
  fs::path events(int job) const { return path / (std::to_string(job) + ".events"); }
  fs::path output(int job) const { return path / (std::to_string(job) + ".out"); }

  void offer_agenda(const Agenda& agenda, int job) const;
  std::optional<Agenda> agenda() const;
};

// The job of each case. The back ends of a row stay together, so that its speed-ups are of one
// node.
std::vector<int> deal_cases(const std::vector<CaseId>& cases, int jobs);

// As a result or as a verdict.
void report_failed_case(const Result& failure, std::size_t index, bool is_comparison,
                        Listener& listener);

}  // namespace paceline
