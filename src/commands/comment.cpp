// `paceline comment`: puts a report on a pull request.
#include <fstream>

#include "commands/commands.hpp"
#include "model/error.hpp"
#include "model/secrets.hpp"
#include "net/github.hpp"
#include "output/exports/markdown.hpp"
#include "output/tables/terminal_text.hpp"
#include "patterns/pattern.hpp"
#include "process/files.hpp"
#include "process/interrupt.hpp"
#include "request/console.hpp"

namespace paceline {
namespace {

struct CommentRequest {
  std::string pull_request;
  std::string file;
  std::string key = "report";  // comments with different keys stand side by side
  std::string token;
};

// GitHub takes 65,536 characters in a comment, and 1 MiB in a step's summary.
constexpr std::size_t most_comment_bytes = 65'000;
constexpr std::size_t most_summary_bytes = 1'000'000;
constexpr std::size_t largest_report = 16 << 20;

std::string variable(const char* name) {
  return std::string(trim(variable_or(name, "")));
}

bool has_form(const std::string& text, const char* pattern) {
  return text.size() < 2000 && Pattern(pattern).matches(text);
}

PullRequest pull_request_of(const CommentRequest& request) {
  PullRequest pull{variable("GITHUB_API_URL"), variable("GITHUB_REPOSITORY"), request.pull_request,
                   request.token};
  if (pull.api.empty()) pull.api = "https://api.github.com";
  while (pull.api.ends_with('/')) pull.api.pop_back();
  if (pull.number.starts_with('#')) pull.number.erase(0, 1);
  if (!has_form(pull.number, "[1-9][0-9]{0,17}")) {
    throw UserError(
        "--pr needs the pull request's number, as in `paceline comment --pr 12 report.md`");
  }
  if (!has_form(request.key, R"([\w.]+(-[\w.]+)*)"))
    throw UserError("--key {}: it takes letters, digits, dots and single hyphens", request.key);
  if (!has_form(pull.repository, R"([\w-][\w.-]*/\.*[\w-][\w.-]*)"))
    throw UserError("GITHUB_REPOSITORY must be set to OWNER/NAME");
  if (!has_form(pull.api, R"(https?://[^\s@?#]+)"))
    throw UserError("GITHUB_API_URL must be an address such as https://HOST/api/v3");
  if (!has_form(pull.token, R"(\S+)"))
    throw UserError("GITHUB_TOKEN must be set to a token that may write to pull requests");
  return pull;
}

std::string read_report(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".json" || extension == ".html" || extension == ".csv")
    throw UserError("{} is no Markdown; write the report with -o report.md", file.string());
  std::string text = read_start_of_file(file, largest_report + 1);
  if (text.size() > largest_report) {
    throw UserError("{}: a report may hold at most {} MiB; write a shorter one with --filter",
                    file.string(), largest_report >> 20);
  }
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  if (trim(text).empty())
    throw UserError("{} is empty, so there is nothing to post", file.string());
  return text;
}

// Says what became of it. If the token may not write, as on a fork's pull request, the report goes
// to the job's summary.
std::string comment_on_pull_request(const CommentRequest& request, Console& console) {
  const PullRequest pull = pull_request_of(request);
  const std::string report = masked(without_secret(read_report(request.file), pull.token));
  const Posting posting = post_comment(
      pull, fit_markdown(report, most_comment_bytes), "<!-- paceline " + request.key + " -->",
      [&](const std::string& cause, double seconds) {
        console.note(fmt::format("{}; trying again in {:.0f} s", cause, seconds));
        sleep_unless_interrupted(seconds);
      });
  if (posting.outcome != Posting::Outcome::forbidden) {
    const char* verb = posting.outcome == Posting::Outcome::created ? "posted" : "updated";
    return fmt::format("{} the comment {}", verb, posting.detail);
  }

  const std::string refusal = posting.detail + ": the token may not write to the pull request";
  const std::string summary = variable("GITHUB_STEP_SUMMARY");
  if (summary.empty())
    throw UserError("{}; it needs the permission `pull-requests: write`", refusal);
  std::ofstream stream(summary, std::ios::app | std::ios::binary);
  stream << fit_markdown(report, most_summary_bytes) << '\n' << std::flush;
  if (!stream) throw UserError("{}, and {} cannot be written", refusal, summary);
  console.warn(refusal + ", as on one from a fork");
  return "the report is in the job's summary";
}

}  // namespace

int comment_command(const Invocation& invocation) {
  CommentRequest request{.token = invocation.github_token};
  Strings files;
  CommandFlags flags(
      "paceline comment",
      "Post a report on a GitHub pull request, in place of the one posted before. It reads\n"
      "GITHUB_TOKEN, GITHUB_REPOSITORY and GITHUB_API_URL.",
      "paceline comment --pr 12 report.md");
  flags.operands("FILE", files, "one Markdown report, as from `paceline ab -o report.md`");
  flags.text("--pr N", request.pull_request, "the pull request's number");
  flags.text("--key NAME", request.key, "keeps one comment for each, as for each machine (report)");
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (files.size() != 1) throw UserError("comment needs one file: paceline comment --pr N FILE.md");
  request.file = files.front();

  Console console;
  print_result(printable(comment_on_pull_request(request, console)) + "\n");
  return exit_status::success;
}

}  // namespace paceline
