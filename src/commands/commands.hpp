// The commands. Each has a file of its own, and returns its exit status.
#pragma once

#include "commands/outputs.hpp"

namespace paceline {

int ab_command(const Invocation& invocation);
int bisect_command(const Invocation& invocation);
int build_command(const Invocation& invocation);
int calibrate_command(const Invocation& invocation);
int clean_command(const Invocation& invocation);
int comment_command(const Invocation& invocation);
int compare_command(const Invocation& invocation);
int doctor_command(const Invocation& invocation);
int history_command(const Invocation& invocation);
int import_command(const Invocation& invocation);
int init_command(const Invocation& invocation);
int list_command(const Invocation& invocation);
int probe_command(const Invocation& invocation);
int run_command(const Invocation& invocation);
int runs_command(const Invocation& invocation);
int show_command(const Invocation& invocation);
int sneaker_command(const Invocation& invocation);
int suite_command(const Invocation& invocation);
int unibench_command(const Invocation& invocation);
int serve_command(const Invocation& invocation);
int ur_command(const Invocation& invocation);

inline constexpr const char* whats_help =
    "all, a suite, benchmark or case, a .cpp, .cu or .fut file, an executable, or a project";

}  // namespace paceline
