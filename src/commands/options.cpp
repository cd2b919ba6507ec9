#include "commands/options.hpp"

#include "model/error.hpp"
#include "store/run_name.hpp"

namespace paceline {
namespace {

Verdict parse_fail_on(std::string_view word) {
  Strings known;
  for (const Verdict verdict :
       {Verdict::slower, Verdict::faster, Verdict::unresolved, Verdict::added, Verdict::removed}) {
    if (lower_case(trim(word)) == to_string(verdict)) return verdict;
    known.emplace_back(to_string(verdict));
  }
  throw UserError("--fail-on {}: it takes {}", word, join(known));
}

}  // namespace

CommandFlags::CommandFlags(const std::string& name, const std::string& about,
                           const std::string& example)
    : Flags(name, about, example) {
  text("--workdir DIR", workdir_, "builds and stored runs ($PACELINE_WORKDIR, else ./.paceline)");
}

void add_budget_option(Flags& flags, Request& request, const std::string& help) {
  flags.group("Measuring");
  add_option(flags, request, "budget", help);
}

void add_resume_options(Flags& flags, Request& request, std::optional<std::string>& resume) {
  flags.group("Measuring");
  flags.optional_text("--resume [RUN]", resume, "measure or collect what an unfinished run lacks");
  flags.group("Elsewhere");
  add_option(flags, request, "detach");
}

void add_save_option(Flags& flags, std::string& name) {
  flags.group("Results");
  flags.each(
      "--save NAME", [&name](const std::string& text) { check_run_name(name = text); },
      "add the result to this name's history");
}

void complete_request(Request& request, const Invocation& invocation) {
  if (request.typed.count("--prepare") > 1)
    throw UserError("give --prepare once, or with two commands once for each");
  request.program_arguments = invocation.program_arguments;
  request.allows_commands = request.allows_commands || request.no_shell || request.warmup > 0 ||
                            request.typed.contains("--prepare");
}

void add_margin_option(Flags& flags, std::optional<double>& margin) {
  flags.each(
      "--margin PCT", [&margin](const std::string& text) { margin = parse_margin(text); },
      "a smaller change counts as none (2)");
}

void add_verdict_options(Flags& flags, VerdictOptions& options) {
  flags.group("Verdicts");
  add_margin_option(flags, options.judging.margin);
  flags.text("--metric NAME", options.judging.metric,
             "what is judged (the main one); NAME:higher or NAME:lower sets its direction");
  flags.each(
      "--fail-on LIST",
      [&options](const std::string& text) {
        for (const std::string& word : split(text, ','))
          options.fail_on.insert(parse_fail_on(word));
      },
      "exit with 3 on these: slower,unresolved,removed");
}

}  // namespace paceline
