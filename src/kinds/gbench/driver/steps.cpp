#include "kinds/gbench/driver/steps.hpp"

#include <algorithm>
#include <cmath>

#include "drivers/program_call.hpp"
#include "kinds/gbench/driver/failure.hpp"
#include "kinds/gbench/driver/names.hpp"
#include "kinds/gbench/driver/reports.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

constexpr std::string_view end_of_context = "\"benchmarks\": [\n";
constexpr std::string_view end_of_row = "\n    }";

// The nearest of `unit` times 1, 4, 16 and so on. Coarse steps let many cases share their flags.
double in_powers_of_four(double value, double unit) {
  return unit * std::pow(4, std::max(0.0, std::round(std::log2(value / unit) / 2)));
}

}  // namespace

Strings gbench_flags(int repetitions, const std::string& length) {
  return {"--benchmark_min_time=" + length, fmt::format("--benchmark_repetitions={}", repetitions),
          "--benchmark_report_aggregates_only=false", "--benchmark_out_format=json"};
}

// The library aims 40% past it.
std::string gbench_duration(double seconds) {
  return fmt::format("{:.9f}", seconds / 1.4);
}

Strings stepping_flags(const Method& method) {
  int repetitions = 1;
  if (method.sample_seconds < 1.2e-3) repetitions = method.sample_seconds < 3e-4 ? 5 : 3;
  const auto batch = static_cast<double>(method.batch);
  const std::string length =
      method.takes_batch_size
          ? fmt::format("{:.0f}x", in_powers_of_four(batch, 1))
          : gbench_duration(in_powers_of_four(batch * method.call_seconds, 1.5e-4));
  return gbench_flags(repetitions, length);
}

SteppedGbench::SteppedGbench(const Command& command, const Strings& names, const Strings& flags,
                             double timeout) try
    : names_(names.begin(), names.end()), timeout_(timeout), process_([&](const std::string& file) {
        return command.with(flags).with(
            {"--benchmark_filter=" + gbench_filter_for(names), "--benchmark_out=" + file});
      }) {
  opening_ = read_through(end_of_context);
} catch (const StartError& error) {
  throw CaseEnded(Status::failed, error.what());
}

// A long report comes in several writes.
std::string SteppedGbench::read_through(std::string_view ending) {
  const Clock::time_point deadline = after_seconds(timeout_);
  std::string text;
  while (!text.ends_with(ending)) {
    const std::optional<std::string> more = process_.step(deadline);
    if (!more) {
      const Exit exit = process_.child().wait(deadline);
      throw bad_end("the benchmark", exit, without_gbench_talk(output()));
    }
    text += *more;
  }
  return text;
}

Result SteppedGbench::run_case(const std::string& name) {
  while (!early_.contains(name)) {
    std::string rows = read_through(end_of_row);
    if (rows.starts_with(',')) rows.erase(0, 1);
    const std::string report = opening_ + rows + "]}";
    for (Result& result : read_gbench_json(report, "the benchmark's report")) {
      // A report may spell a name otherwise than the list does.
      const bool is_listed = names_.contains(result.id.benchmark);
      const std::string key = is_listed ? result.id.benchmark : name;
      early_.emplace(key, std::move(result));
    }
  }
  ++taken_;
  return early_.extract(name).mapped();
}

void SteppedGbench::finish() {
  const Exit exit = process_.finish(after_seconds(timeout_));
  if (!exit.ok()) throw bad_end("the benchmark", exit, without_gbench_talk(output()));
}

bool can_step_gbench(const Command& command, const std::string& name, double timeout) try {
  const Strings flags = gbench_flags(1, "0");
  SteppedGbench first(command, {name}, flags, timeout);
  SteppedGbench second(command, {name}, flags, timeout);
  const bool both_run =
      second.run_case(name).status == Status::ok && first.run_case(name).status == Status::ok;
  first.finish();
  second.finish();
  return both_run;
} catch (const CaseEnded&) {
  return false;
} catch (const UserError&) {
  return false;
}

}  // namespace paceline
