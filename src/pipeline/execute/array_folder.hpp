// The files through which a Slurm array and its submitter talk, and which of its tasks has which
// case.
#pragma once

#include <optional>

#include "process/files.hpp"
#include "protocol/events.hpp"

namespace paceline {

// A detached array may be collected by a later release, so these names stay as they are.
struct ArrayFolder {
  fs::path path;

  fs::path job_file() const { return path / "errand"; }
  fs::path id() const { return path / "id"; }
  // Of the task that was ready first. All tasks deal out its cases, whatever their own nodes have.
  fs::path announcement_file() const { return path / "agenda"; }
  fs::path events(int task) const { return path / (std::to_string(task) + ".events"); }
  fs::path output(int task) const { return path / (std::to_string(task) + ".out"); }

  void announce_if_first(const event::Prepared& prepared, int task) const;
  std::optional<event::Prepared> announcement() const;
};

// The task of each case. The back ends of a row stay together, so that its speed-ups are of one
// node.
std::vector<int> deal_cases(const std::vector<CaseId>& cases, int tasks);

// As a result or as a verdict.
Event failed_case(const Result& failure, std::size_t index, bool is_comparison);

}  // namespace paceline
