// The options beside those of a Request that several commands share.
#pragma once

#include "request/context.hpp"
#include "request/job.hpp"
#include "request/options.hpp"

namespace paceline {

// What `main` hands to a command.
struct Invocation {
  Strings arguments;          // after the command's name, up to --
  Strings program_arguments;  // after --
  std::string command_line;
  std::string github_token;
};

// The flags of a command that has --workdir.
class CommandFlags : public Flags {
 public:
  CommandFlags(const std::string& name, const std::string& about, const std::string& example);
  Context context(const Invocation& invocation) const {
    return {workdir_, invocation.command_line};
  }

 private:
  std::string workdir_;
};

void add_budget_option(Flags& flags, Request& request, const std::string& help);
void add_resume_options(Flags& flags, Request& request, std::optional<std::string>& resume);
void add_save_option(Flags& flags, std::string& name);

// Takes the arguments after --, and sees whether operands may be commands.
void complete_request(Request& request, const Invocation& invocation);

void add_margin_option(Flags& flags, std::optional<double>& margin);

void add_verdict_options(Flags& flags, VerdictOptions& options);

}  // namespace paceline
