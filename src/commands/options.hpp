// The groups of options that several commands share.
#pragma once

#include "pipeline/pair/pairing.hpp"
#include "request/flags.hpp"

namespace paceline {

// What `main` hands to a command.
struct Invocation {
  Strings arguments;          // after the command's name, up to --
  Strings program_arguments;  // after --
  std::string command_line;
  std::string github_token;
};

void add_workdir_option(Flags& flags, std::string& workdir);
void add_selection_options(Flags& flags, Request& request);
void add_toolchain_options(Flags& flags, Request& request);
void add_build_options(Flags& flags, Request& request);  // the toolchain's too
void add_command_options(Flags& flags, Request& request, Strings& prepares);
void add_budget_option(Flags& flags, Request& request, const std::string& help);
void add_shared_gpu_option(Flags& flags, Request& request);
void add_measuring_options(Flags& flags, Request& request);
void add_remote_options(Flags& flags, Request& request);
void add_resume_options(Flags& flags, Request& request, std::optional<std::string>& resume);
void add_save_option(Flags& flags, std::string& name);

// Takes the one --prepare, and the arguments after --.
void complete_request(Request& request, const Strings& prepares, const Invocation& invocation);

void add_margin_option(Flags& flags, std::optional<double>& margin);

struct VerdictOptions {
  Judging judging;
  std::set<Verdict> fail_on;
};

void add_verdict_options(Flags& flags, VerdictOptions& options);

}  // namespace paceline
