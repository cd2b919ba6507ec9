#include "kinds/gbench/driver/pool.hpp"

#include <algorithm>

#include "kinds/gbench/driver/names.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_waiting_processes = 6;

// Of the names in one filter. The library's regular expressions take 100,000 states.
constexpr std::size_t most_filter_bytes = 30'000;

// A process that lags behind has to run the cases between, for nothing.
constexpr double most_catching_up_seconds = 0.1;
constexpr std::size_t most_cases_caught_up = 8;

}  // namespace

GbenchPool::GbenchPool(const Plan& plan) {
  const auto add = [&](const Task& task) {
    const bool is_gbench = plan.programs.at(task.program).driver == gbench_driver;
    if (!is_gbench || GbenchName::of(task.own_name).occurrence > 0) return;
    Cases& cases = programs_[task.program];
    if (cases.places.try_emplace(task.own_name, cases.in_order.size()).second) {
      cases.in_order.push_back({task.own_name});
    }
  };
  for (const Task& task : plan.tasks) add(task);
  for (const Pair& pair : plan.pairs) {
    add(pair.base);
    add(pair.next);
  }
}

void GbenchPool::leave_out(std::size_t program, const std::string& name) {
  Cases& cases = programs_[program];
  const auto known = cases.places.find(name);
  if (known != cases.places.end()) cases.in_order[known->second].is_left_out = true;
}

bool GbenchPool::can_reach(const Process& process, std::size_t place) const {
  const std::vector<Case>& cases = programs_.at(process.program).in_order;
  double seconds = 0;
  const std::size_t reach = std::min(process.to_come.size(), most_cases_caught_up + 1);
  for (std::size_t ahead = 1; ahead <= reach; ++ahead) {
    const std::size_t next = process.to_come[process.to_come.size() - ahead];
    if (next == place) return true;
    seconds += cases[next].seconds;
    if (cases[next].is_left_out || seconds > most_catching_up_seconds) break;
  }
  return false;
}

GbenchPool::Process GbenchPool::start(std::size_t program, const Command& command,
                                      std::size_t place, const Strings& flags,
                                      double timeout) const {
  const std::vector<Case>& cases = programs_.at(program).in_order;
  Process process{program, flags};
  Strings names;
  for (std::size_t bytes = 0; place < cases.size() && bytes < most_filter_bytes; ++place) {
    if (cases[place].is_left_out) continue;
    bytes += cases[place].name.size() + 4;
    names.push_back(cases[place].name);
    process.to_come.push_back(place);
  }
  std::ranges::reverse(process.to_come);
  process.stepped = std::make_unique<SteppedGbench>(command, names, flags, timeout);
  return process;
}

GbenchPool::Step GbenchPool::step(Process& process) {
  Case& next = programs_.at(process.program).in_order[process.to_come.back()];
  process.last = process.to_come.back();
  process.to_come.pop_back();
  const CoreUse before = process.stepped->core_use();
  const Clock::time_point start = Clock::now();
  Step step{process.stepped->run_case(next.name)};
  next.seconds = seconds_since(start);
  step.cost = {next.seconds, process.stepped->core_use().since(before)};
  return step;
}

std::optional<GbenchPool::Step> GbenchPool::run_case(std::size_t program, const Command& command,
                                                     const std::string& name, const Strings& flags,
                                                     double timeout) {
  Cases& cases = programs_[program];
  const auto known = cases.places.find(name);
  if (known == cases.places.end() || cases.in_order[known->second].is_left_out) return {};
  const std::size_t place = known->second;
  const auto ready = std::ranges::find_if(waiting_, [&](const Process& process) {
    return process.program == program && process.flags == flags && can_reach(process, place);
  });
  try {
    Process process;
    if (ready != waiting_.end()) {
      process = std::move(*ready);
      waiting_.erase(ready);
    } else {
      if (waiting_.size() == most_waiting_processes) {
        // If this case has used them all, the next one will want them too.
        if (waiting_.back().program == program && waiting_.back().last == place) return {};
        waiting_.pop_back();
      }
      process = start(program, command, place, flags, timeout);
    }
    while (process.to_come.back() != place) step(process);
    Step taken = step(process);
    if (process.to_come.empty()) {
      process.stepped->finish();
    } else {
      waiting_.push_front(std::move(process));
    }
    return taken;
  } catch (const CaseEnded&) {
    leave_out(program, name);
  } catch (const UserError&) {
    leave_out(program, name);
  }
  return {};
}

}  // namespace paceline
