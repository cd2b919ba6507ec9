#include "commands/commands.hpp"
#include "commands/comment_job.hpp"
#include "model/error.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {

int comment_command(const Invocation& invocation) {
  CommentRequest request{.token = invocation.github_token};
  Strings files;
  std::string workdir;
  Flags flags(
      "paceline comment",
      "Post a report on a GitHub pull request, in place of the one posted before. It reads\n"
      "GITHUB_TOKEN, GITHUB_REPOSITORY and GITHUB_API_URL.",
      "paceline comment --pr 12 report.md");
  flags.operands("FILE", files, "one Markdown report, as from `paceline ab -o report.md`");
  add_workdir_option(flags, workdir);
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
