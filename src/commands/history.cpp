#include "commands/commands.hpp"
#include "commands/history_sources.hpp"
#include "model/error.hpp"
#include "projects/git.hpp"

namespace paceline {

int history_command(const Invocation& invocation) {
  HistoryRequest request;
  std::optional<double> margin;
  Outputs outputs;
  CommandFlags flags("paceline history", "Show each case over time, and find the steps in it.",
                     "paceline history baseline baseline-v2 -o index.html");
  flags.operands("NAME", request.sources,
                 "a saved name, a result file, or a folder of .json files (every saved name)");
  flags.list("--filter RE", request.filters, "only the cases whose names match");
  flags.list("--exclude RE", request.excludes, "leave out the cases whose names match");
  add_margin_option(flags, margin);
  flags.each(
      "--repo-url URL",
      [&request](const std::string& remote) {
        request.repository = web_address_of(remote);
        if (request.repository.empty())
          throw UserError("--repo-url {}: it must be like https://HOST/OWNER/NAME", remote);
      },
      "where commits link to (each run's origin)");
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  request.margin = margin.value_or(default_margin);

  Context context = flags.context(invocation);
  const History history = gather_history(request, context);
  if (history.cases.empty()) {
    throw UserError(
        "there is no history {}; `paceline run --save NAME` or `paceline import` starts one",
        request.sources.empty() ? "yet" : "in " + join(request.sources));
  }
  write_outputs(Findings{.history = &history}, outputs);
  return exit_status::success;
}

}  // namespace paceline
