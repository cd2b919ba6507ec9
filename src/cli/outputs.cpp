#include "cli/outputs.hpp"

#include <cstring>

#include "model/error.hpp"

namespace paceline {
namespace {

void check_output_file(const fs::path& file) {
  format_of_file(file);
  const fs::path folder = fs::absolute(file).parent_path();
  if (fs::is_directory(file)) throw UserError("cannot write {}: it is a folder", file.string());
  if (access((fs::exists(file) ? file : folder).c_str(), W_OK) != 0) {
    throw UserError("cannot write {}: {}", file.string(), std::strerror(errno));
  }
}

bool is_for_readers(Format format) {
  return format == Format::table || format == Format::markdown;
}

}  // namespace

void add_output_options(Flags& flags, Outputs& outputs) {
  flags.group("Results");
  flags.each(
      "-o,--output FILE",
      [&outputs](const std::string& file) {
        check_output_file(file);
        outputs.files.push_back(file);
      },
      "also write FILE.json, .csv, .md or .pts");
  flags.each(
      "--format NAME", [&outputs](const std::string& name) { outputs.format = parse_format(name); },
      "of stdout: table, json, csv, csv-long, md, gbench or pts");
}

void add_table_or_json_option(Flags& flags, Format& format) {
  flags.group("Results");
  flags.each(
      "--format NAME",
      [&format](const std::string& name) {
        format = parse_format(name);
        if (format != Format::table && format != Format::json)
          throw UserError("--format {}: this command has table and json", name);
      },
      "table or json");
}

void print_result(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw UserError("cannot write to stdout: {}", std::strerror(errno));
  }
}

void write_outputs(const std::vector<Record>& records, const Outputs& outputs,
                   const std::vector<Record>& for_readers) {
  const auto text_as = [&](Format format, Style style) {
    const bool has_more = is_for_readers(format) && !for_readers.empty();
    return render(records, format, style) +
           (has_more ? "\n" + render(for_readers, format, style) : "");
  };
  // Files come first: a reader of stdout, such as head, may end this process.
  for (const std::string& file : outputs.files) write_file(file, text_as(format_of_file(file), {}));
  print_result(text_as(outputs.format, style_for(STDOUT_FILENO)));
  if (!is_for_readers(outputs.format) && !for_readers.empty()) {
    fmt::print(stderr, "{}", render(for_readers, Format::table, style_for(STDERR_FILENO)));
  }
}

int report_failures(const std::vector<Result>& failures, Console& console) {
  for (const Result& failure : failures) {
    const std::string log = failure.log.empty() ? "" : "\nThe whole log is " + failure.log;
    console.note(fmt::format("{}@{}: {}{}", failure.id.benchmark, failure.id.column(),
                             failure.message, log));
  }
  return failures.empty() ? exit_status::success : exit_status::case_failed;
}

int verdict_status(const std::vector<Record>& comparisons, const VerdictOptions& options,
                   Console& console) {
  bool failed = false;
  bool refused = false;
  for (const Record& record : comparisons) {
    const auto& comparison = std::get<Comparison>(record);
    if (const std::size_t open = comparison.count(Verdict::unresolved)) {
      const char* advice = comparison.paired ? "a larger --budget or --margin" : "`paceline ab`";
      console.warn(
          fmt::format("{} stayed unresolved; {} may decide", counted(open, "case"), advice));
    }
    failed = failed || comparison.count(Verdict::failed) > 0;
    for (const Verdict verdict : options.fail_on)
      refused = refused || comparison.count(verdict) > 0;
  }
  if (failed) return exit_status::case_failed;
  return refused ? exit_status::verdict : exit_status::success;
}

}  // namespace paceline
