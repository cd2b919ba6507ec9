#include "output/tables/run_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "output/tables/detail_tables.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

constexpr std::size_t logs_per_footnote = 3;

// A column's cases may differ, as in the threads that they use. All but the most usual are named.
Strings device_lines(const RunGrid& grid) {
  std::map<std::size_t, std::map<std::string_view, std::vector<const CaseId*>>> in_use;
  for (const GridRow& row : grid.rows) {
    for (const GridCell& cell : row.cells) {
      if (!cell.result->device.empty())
        in_use[cell.column][cell.result->device].push_back(&row.id());
    }
  }
  std::map<std::string_view, Strings> columns;
  std::vector<std::string_view> devices;
  for (const auto& [column, cases_by_device] : in_use) {
    const auto usual = std::ranges::max_element(
        cases_by_device, {}, [](const auto& each) { return each.second.size(); });
    for (const auto& [device, cases] : cases_by_device) {
      if (!columns.contains(device)) devices.push_back(device);
      std::string& text = columns[device].emplace_back(grid.columns[column]);
      if (device == usual->first) continue;
      text += " for " + cases.front()->row();
      if (cases.size() > 1) text += " and " + counted(cases.size() - 1, "more case");
    }
  }
  Strings lines;
  for (const auto device : devices) {
    lines.push_back(fmt::format("{}: {}", device, join(columns[device])));
  }
  return lines;
}

// Nothing for a run of this machine alone.
std::string places_line(const Run& run) {
  std::map<std::string, std::set<std::string>> nodes;
  for (const Result& result : run.results) nodes[result.machine].insert(result.node);
  if (nodes.size() == nodes.count(local_machine)) return "";
  Strings places;
  for (auto& [machine, names] : nodes) {
    names.erase("");
    places.push_back(names.empty()
                         ? machine
                         : fmt::format("{} ({})", machine, join({names.begin(), names.end()})));
  }
  return "Measured on " + join(places);
}

struct ToleranceRange {
  double least = HUGE_VAL;
  double most = 0;

  void add(double value) {
    if (value > 0) least = std::min(least, value);
    most = std::max(most, value);
  }
  std::string text(const char* kind) const {
    if (most == 0) return "";
    if (least == most) return fmt::format("{} {:.2g}", kind, most);
    return fmt::format("{} {:.2g} to {:.2g}", kind, least, most);
  }
};

std::string tolerance_line(const Run& run) {
  ToleranceRange relative;
  ToleranceRange absolute;
  std::size_t exact = 0;
  for (const Result& result : run.results) {
    bool is_exact = !result.tolerances.empty();
    for (const Tolerance& each : result.tolerances) {
      relative.add(each.relative);
      absolute.add(each.absolute);
      is_exact = is_exact && each.relative == 0 && each.absolute == 0;
    }
    if (is_exact) ++exact;
  }
  const std::string text = join_present({relative.text("relative"), absolute.text("absolute"),
                                         exact == 0 ? "" : "exact in " + counted(exact, "case")},
                                        "; ");
  return text.empty() ? "" : "Tolerance: " + text;
}

std::string marks_line(const Run& run, const RunGrid& grid) {
  const auto if_any_timed = [&](const char* meaning, auto has_mark) {
    const bool in_use = std::ranges::any_of(
        run.results, [&](const Result& each) { return each.main_metric() && has_mark(each); });
    return in_use ? meaning : "";
  };
  return join_present(
      {if_any_timed("± half the interquartile range",
                    [](const Result& each) { return each.metrics[0].samples.size() >= 3; }),
       if_any_timed(
           "% share of the ceiling that bounds it: a level's bandwidth, or a type's arithmetic",
           [](const Result& each) { return each.bound().has_value(); }),
       grid.reference.empty() ? "" : "× speed-up over " + grid.reference,
       if_any_timed(
           "in L2: the arrays fit that cache, and stay there between calls; cold is a call's time "
           "after it is flushed",
           ran_from_cache),
       if_any_timed("? not steady", [](const Result& each) { return each.steady == false; }),
       if_any_timed("! rests on a flagged time",
                    [](const Result& each) { return !each.doubts.empty(); })},
      "; ");
}

}  // namespace

bool ran_from_cache(const Result& result) {
  return !result.details.level.empty() && result.details.level != memory_level;
}

std::string spill_note(const Result& result) {
  const std::vector<KernelUse>& kernels = result.details.kernels;
  const auto spilling =
      std::ranges::count_if(kernels, [](const KernelUse& each) { return each.local_bytes > 0; });
  if (spilling == 0) return "";
  const KernelUse& worst = *std::ranges::max_element(kernels, {}, &KernelUse::local_bytes);
  return fmt::format("spilled registers or a stack take {} of local memory a thread, in {}{}",
                     format_bytes(static_cast<double>(worst.local_bytes.value_or(0))),
                     kernel_label(worst),
                     spilling > 1 ? " and " + counted(spilling - 1, "more kernel") : "");
}

std::string Footnote::subject() const {
  return cases == 1 ? first_case : first_case + " and " + counted(cases - 1, "more case");
}

std::string Footnote::command_and_logs() const {
  std::string text;
  if (!command.empty()) append_line(text, "    " + printable(repeat_label + command));
  for (const std::string& log : logs) append_line(text, "    log: " + printable(log));
  return text;
}

std::string Footnotes::add(const Result& result) {
  Strings numbers;
  if (!result.message.empty() || (result.is_failure() && !result.log.empty())) {
    numbers.push_back(std::to_string(add_message(result.message, result)));
  }
  for (const Doubt& doubt : result.doubts) {
    numbers.push_back(std::to_string(add_message(doubt.text, result)));
  }
  if (const std::string spill = spill_note(result); !spill.empty() && result.main_metric())
    numbers.push_back(std::to_string(add_message(spill, result)));
  return numbers.empty() ? "" : "[" + join(numbers, ",") + "]";
}

std::size_t Footnotes::add_message(const std::string& message, const Result& result) {
  const auto [entry, is_new] = numbers_.try_emplace(message, notes_.size() + 1);
  if (is_new) notes_.push_back({message, result.id.name()});
  Footnote& note = notes_[entry->second - 1];
  ++note.cases;
  if (is_new && result.is_failure() && !result.bad_input) note.command = result.command;
  if (result.is_failure() && !result.log.empty() && note.logs.size() < logs_per_footnote &&
      std::ranges::count(note.logs, result.log) == 0) {
    note.logs.push_back(result.log);
  }
  return entry->second;
}

std::string provenance_line(const Provenance& about) {
  return join_present(
      {about.name, about.started, about.revision.empty() ? "" : "revision " + about.revision},
      ", ");
}

Strings run_legend(const Run& run, const RunGrid& grid) {
  Strings lines = device_lines(grid);
  lines.push_back(places_line(run));
  lines.push_back(tolerance_line(run));
  lines.push_back(marks_line(run, grid));
  std::erase(lines, "");
  return lines;
}

std::string run_counts(const Run& run) {
  if (run.results.empty()) return "No cases";
  Strings parts;
  const auto add = [&](const char* word, auto matches) {
    const auto count = std::ranges::count_if(run.results, matches);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, word));
  };
  add("ok", [](const Result& each) { return each.status == Status::ok && each.verified == true; });
  add("unchecked",
      [](const Result& each) { return each.status == Status::ok && each.verified != true; });
  add("wrong", [](const Result& each) { return each.status == Status::wrong; });
  add("failed", [](const Result& each) { return each.status == Status::failed; });
  add("timed out", [](const Result& each) { return each.status == Status::timeout; });
  add("skipped", [](const Result& each) { return each.status == Status::skipped; });
  return counted(run.results.size(), "case") + ": " + join(parts);
}

std::string incomplete_note(const Provenance& about) {
  return about.complete ? "" : "Incomplete: it was interrupted, or is still going on.";
}

}  // namespace paceline
