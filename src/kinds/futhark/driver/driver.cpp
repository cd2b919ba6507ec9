#include "kinds/futhark/driver/driver.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "drivers/driver.hpp"
#include "drivers/program_call.hpp"
#include "kinds/futhark/driver/reports.hpp"
#include "kinds/futhark/driver/spec.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

constexpr double futhark_clock_step = 1e-6;

// A median of whole microseconds cannot show a change of 2% in a short run. A mean of several can,
// since the clock's phase is random.
std::vector<double> means_of_short_runs(const Metric& time) {
  constexpr double span_seconds = 500 * futhark_clock_step;
  const auto wanted =
      static_cast<std::size_t>(std::ceil(span_seconds / std::max(time.value, futhark_clock_step)));
  const std::size_t count = std::min(wanted, time.samples.size());
  std::vector<double> means(time.samples.size() / count);
  for (std::size_t i = 0; i < means.size(); ++i) {
    const auto runs = std::span(time.samples).subspan(i * count, count);
    means[i] = std::accumulate(runs.begin(), runs.end(), 0.0) / static_cast<double>(count);
  }
  return means;
}

// A few lines, which name the user's files and not their copies.
std::string futhark_failure_text(std::string text, const fs::path& script) {
  constexpr std::size_t most_lines = 6;
  constexpr std::size_t longest_line = 200;
  const std::string copy = script.parent_path() / futhark_copy_folder;
  for (auto at = text.find(copy); at != std::string::npos; at = text.find(copy, at)) {
    text.erase(at, copy.size());
  }
  Strings lines = split(trim(text), '\n');
  lines.resize(std::min(lines.size(), most_lines));
  for (std::string& line : lines) line.resize(std::min(line.size(), longest_line));
  return join(lines, "\n");
}

class FutharkSession : public Session {
 public:
  FutharkSession(Program program, double timeout)
      : program_(std::move(program)), timeout_(timeout) {}

  void open(const Task& task, const OpenOptions& options) override {
    const fs::path spec = fs::path(program_.command.argv.front()).replace_filename(task.own_name);
    command_ = program_.command.with({"--spec-file=" + spec.string()});
    // In front of the user's own options, which prevail.
    if (options.brief || options.once) command_.argv.insert(command_.argv.begin() + 1, "--runs=1");
    if (const auto threads = task.id.params.find(threads_param); threads != task.id.params.end()) {
      command_.argv.push_back("--pass-option=--num-threads=" + to_string(threads->second));
    }
    backend_ = task.id.backend;
    in_rounds_ = options.brief;
    // Generated outputs come from the c back end, which cannot check itself.
    const FutharkDataset::Check check = read_futhark_spec(read_file(spec), spec).at(0).check;
    is_checked_ = check == FutharkDataset::Check::given ||
                  (check == FutharkDataset::Check::generated && backend_ != "c");
    facts_ = {.result = {.device = program_.device, .command = command_.line()},
              .method = {.batch = 1, .clock = "host"},
              .clock_step_seconds = futhark_clock_step};
  }

  // Futhark samples for at least half a second, whatever is asked.
  Slice sample(double /*seconds*/) override {
    Slice slice{bench().metrics};
    for (Metric& metric : slice.metrics) {
      if (metric.samples.empty()) metric.samples = {metric.value};
    }
    if (in_rounds_) slice.metrics.front().samples = means_of_short_runs(slice.metrics.front());
    if (is_checked_) facts_.result.verified = true;
    return slice;
  }

  std::string take_output() override { return std::exchange(output_, {}); }

 private:
  Result bench() {
    const Descriptor report(memfd_create("report", MFD_CLOEXEC));
    const std::string file = fmt::format("/proc/{}/fd/{}", getpid(), report.get());
    const auto reported = [&] {
      const std::string text = read_file(file);
      return text.empty() ? std::vector<Result>{}
                          : read_futhark_json(text, "futhark's report", backend_);
    };
    try {
      call_program(command_.with({"--json=" + file}),
                   {.what = "futhark bench", .timeout = timeout_}, output_);
    } catch (const CaseEnded& ended) {
      if (ended.status == Status::timeout) throw;
      // It writes no report if it refuses an option or a test block.
      if (read_file(file).empty() && !trim(output_).empty()) fail(Status::failed, output_);
      // A failed data set gives exit status 1 too, and the report has the reason.
      if (std::ranges::none_of(reported(), &Result::is_failure)) throw;
    }
    const std::vector<Result> results = reported();
    if (results.size() != 1) {
      throw CaseEnded(Status::failed, fmt::format("futhark bench reported {} for this data set",
                                                  counted(results.size(), "result")));
    }
    const Result& result = results.front();
    // A mismatch first names two files, which only the log has the real paths of.
    const std::size_t start = result.status == Status::wrong ? result.message.find('\n') + 1 : 0;
    if (result.is_failure()) fail(result.status, result.message.substr(start));
    return result;
  }

  [[noreturn]] void fail(Status status, const std::string& text) const {
    throw CaseEnded(status, futhark_failure_text(text, program_.command.argv.front()));
  }

  Program program_;
  double timeout_;
  Command command_;
  std::string backend_;
  bool in_rounds_ = false;
  bool is_checked_ = false;
  std::string output_;
};

}  // namespace

Driver make_futhark_driver() {
  KnownFormats formats{futhark_json_format(), futhark_text_format(), sneaker_csv_format()};
  for (KnownFormat& format : formats) format.is_tried_last = true;
  return {.name = futhark_driver,
          .sessions_for = separate_sessions<FutharkSession>,
          .columns = {{"c", "serial"}, {"multicore", "omp"}, {"ispc", "omp-target"}},
          .formats = formats};
}

}  // namespace paceline
