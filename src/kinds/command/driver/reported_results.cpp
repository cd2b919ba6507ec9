#include "kinds/command/driver/reported_results.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <set>

#include "drivers/line_search.hpp"
#include "drivers/session.hpp"
#include "formats/scan.hpp"
#include "import/program_output.hpp"
#include "model/error.hpp"
#include "model/units.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_reported_bytes = std::size_t{64} << 20;

// Tells what a call has written from what was there before.
class WatchedFile {
 public:
  explicit WatchedFile(fs::path path) : path_(std::move(path)) {
    if (!fs::is_regular_file(path_)) return;
    before_ = content();
    // Dates are coarser than a short call, so the file is made older for as long as that lasts.
    date_ = fs::last_write_time(path_);
    std::error_code not_ours;
    fs::last_write_time(path_, *date_ - std::chrono::minutes(1), not_ours);
    marked_ = fs::last_write_time(path_);
  }
  WatchedFile(const WatchedFile&) = delete;
  WatchedFile& operator=(const WatchedFile&) = delete;
  ~WatchedFile() {
    std::error_code gone;
    if (date_ && fs::last_write_time(path_, gone) == marked_) {
      fs::last_write_time(path_, *date_, gone);
    }
  }

  std::string written() const {
    if (!fs::is_regular_file(path_) || (date_ && fs::last_write_time(path_) == marked_)) {
      throw CaseEnded(Status::failed, "the command did not write " + path_.string());
    }
    std::string text = content();
    const bool was_appended =
        before_.ends_with('\n') && text.size() > before_.size() && text.starts_with(before_);
    if (was_appended) text.erase(0, before_.size());
    return text;
  }

 private:
  std::string content() const {
    if (fs::file_size(path_) <= most_reported_bytes) return read_file(path_);
    throw CaseEnded(Status::failed, path_.string() + " is over 64 MiB, and too large to read");
  }

  fs::path path_;
  std::string before_;
  std::optional<fs::file_time_type> date_;
  fs::file_time_type marked_;
};

std::vector<Result> results_in(const Program& program, const ReadCall& call) {
  const OutputReading& reading = program.reading;
  try {
    return read_program_output(reading.format, call.reported,
                               reading.file.empty() ? "the output" : reading.file);
  } catch (const UserError& unreadable) {
    throw CaseEnded(Status::failed, unreadable.what());
  }
}

// BabelStream, for one, reports a failed validation on stderr, and then exits with 0.
void check_by_own_words(const Program& program, const ReadCall& call) {
  const std::string& format = program.reading.format;
  if (format != "babelstream" && !format.starts_with("velocity-")) return;
  auto failure = first_line_that(call.errors, reports_failed_check);
  if (!failure && !program.reading.file.empty())
    failure = first_line_that(call.printed, reports_failed_check);
  if (failure) throw CaseEnded(Status::wrong, std::string(*failure));
}

// As short as tells them apart.
Strings names_of_results(const std::vector<Result>& results) {
  Strings names(results.size());
  for (const auto& name_of :
       {+[](const CaseId& id) { return id.benchmark; }, +[](const CaseId& id) { return id.row(); },
        +[](const CaseId& id) { return id.row() + "/" + id.column(); }}) {
    std::ranges::transform(results, names.begin(), name_of, &Result::id);
    if (std::set<std::string>(names.begin(), names.end()).size() == names.size()) break;
  }
  return names;
}

// 1 250, 1,250.5 and 1,250,000 can only be grouped, whereas 1,250 may have a decimal comma.
std::string without_grouping(std::string_view number) {
  const std::size_t point = number.find('.');
  const bool has_blanks = has_text(number, " ");
  const char mark = has_blanks ? ' ' : ',';
  const Strings groups = split(number.substr(0, point), mark);
  const auto has_three_digits = [](const std::string& group) {
    return group.size() == 3 && is_digits(group);
  };
  const bool is_grouped =
      groups.size() > (point == std::string_view::npos && !has_blanks ? 2 : 1) &&
      is_digits(groups[0]) && groups[0].size() <= 3 &&
      std::all_of(groups.begin() + 1, groups.end(), has_three_digits) &&
      number.find(mark, point) == std::string_view::npos;
  return is_grouped ? replace_all(number, std::string{mark}, "") : std::string(number);
}

double printed_number(const std::string& name, const LineMatch& found) {
  const auto refusal = [&](const std::string& cause) {
    return CaseEnded(Status::failed,
                     fmt::format(R"(in line {} of the output, the pattern of {} matched "{}", {})",
                                 found.line, name, found.group, cause));
  };
  if (!found.longer_number.empty()) {
    throw refusal(fmt::format(
        R"(which is only a part of "{}"; let the group take the whole number, or, if these )"
        "are two numbers, write their separator into the pattern",
        found.longer_number));
  }
  const std::string_view text =
      std::string_view(found.group).substr(found.group.starts_with('+') ? 1 : 0);
  if (const auto number = finite_number(without_grouping(text))) return *number;
  throw refusal(has_text(text, ",")
                    ? R"(which is no plain number; env = { LC_ALL = "C" } may make it one)"
                    : "which is no plain number");
}

}  // namespace

ReadCall call_and_read(const Program& program, double timeout, std::string& log) {
  std::optional<WatchedFile> file;
  if (!program.reading.file.empty()) {
    file.emplace(fs::path(program.command.directory) / program.reading.file);
  }
  ReadCall call;
  const auto keep = [&](const std::string& line) {
    if (call.printed.size() <= most_reported_bytes) call.printed.append(line).append("\n");
  };
  const auto complete_log = [&] {
    OutputLog both;
    both.append(call.printed);
    both.append(log);
    log = both.text();
  };
  try {
    call.exit =
        call_program(program.command, {"the command", Link::stdout_only, timeout, keep}, log);
  } catch (const CaseEnded&) {
    complete_log();
    throw;
  }
  call.errors = log;
  complete_log();
  if (call.printed.size() > most_reported_bytes) {
    throw CaseEnded(Status::failed, "the command printed over 64 MiB, which is too much to read");
  }
  call.reported = file ? file->written() : call.printed;
  return call;
}

void check_by_pattern(const Program& program, const ReadCall& call) {
  const std::string& pattern = program.reading.check_pattern;
  if (pattern.empty()) return;
  if (first_match_in(call.printed, pattern)) return;
  if (!program.reading.file.empty() && first_match_in(call.reported, pattern)) return;
  throw CaseEnded(Status::wrong, "no line of the output matches the check's pattern: " + pattern);
}

void check_by_command(const Program& program, const ReadCall& call, double timeout) {
  if (program.reading.check_command.empty()) return;
  // A file that goes away with this process, however that ends.
  const Descriptor printed(memfd_create("stdout", MFD_CLOEXEC));
  const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), printed.get());
  write_file(path, call.printed);

  Command command = program.command;
  command.argv = program.reading.check_command;
  command.environment["PACELINE_STDOUT"] = path;
  const Finished check = run_supervised(command, after_seconds(timeout));
  if (check.exit.ok()) return;
  const CaseEnded ended = bad_end("the check", check.exit, check.output + "\n" + check.errors);
  // 126 and 127: it could not be started.
  const bool has_judged = !check.exit.timed_out && check.exit.signal == 0 &&
                          check.exit.code != 126 && check.exit.code != 127;
  throw CaseEnded(has_judged ? Status::wrong : ended.status, ended.what());
}

Result reported_result(const Program& program, const ReadCall& call, const std::string& name) {
  check_by_own_words(program, call);
  std::vector<Result> results = results_in(program, call);
  const Strings names = names_of_results(results);
  const auto found =
      name.empty() && names.size() == 1 ? names.begin() : std::ranges::find(names, name);
  if (found == names.end()) {
    const std::string wanted = name.empty() ? "one result" : "the result " + name;
    throw CaseEnded(Status::failed,
                    fmt::format("expected {}, but the output has {:.500}", wanted, join(names)));
  }
  Result& result = results.at(found - names.begin());
  if (result.status != Status::ok) throw CaseEnded(result.status, result.message);
  if (result.metrics.empty()) throw CaseEnded(Status::failed, "the output has no figure for it");
  return std::move(result);
}

Strings list_reported_results(const Program& program, double timeout) {
  if (std::ranges::count(velocity_format_names(), program.reading.format) > 0) return {""};
  std::string log;
  if (!program.prepare.empty()) call_prepare(program, timeout, log);
  const Strings names = names_of_results(results_in(program, call_and_read(program, timeout, log)));
  return names.size() == 1 ? Strings{""} : names;
}

std::vector<Metric> printed_metrics(const std::vector<MetricPattern>& wanted,
                                    std::string_view text) {
  std::vector<Metric> metrics;
  for (const MetricPattern& pattern : wanted) {
    const std::optional<LineMatch> found = first_match_in(text, pattern.pattern);
    if (!found) {
      throw CaseEnded(Status::failed,
                      fmt::format("no line of the output matches the pattern of {}: {}",
                                  pattern.name, pattern.pattern));
    }
    const std::optional<double> to_seconds = conversion_factor(pattern.unit, "s");
    metrics.push_back({.name = pattern.name,
                       .unit = to_seconds ? "s" : pattern.unit,
                       .better = pattern.better,
                       .samples = {printed_number(pattern.name, *found) * to_seconds.value_or(1)}});
  }
  return metrics;
}

}  // namespace paceline
