// The requests to paceline's harness, and what its replies mean.
#pragma once

#include "drivers/session.hpp"
#include "formats/json.hpp"
#include "process/files.hpp"

namespace paceline {

// --timeout does not cover references, but one that hangs must not hold up the run for good.
inline constexpr double reference_timeout_seconds = 3600;

// The start of `open`: all that decides what a case computes. It also works as arguments.
Strings case_request(const Program& program, const Task& task, const OpenOptions& options);

// The rest of `open`: how the case is checked and timed.
Strings method_request(const Program& program, const Task& task, const OpenOptions& options);

// A whole `open` for a new process, which times its first call on the declared inputs after others.
Strings first_sight_request(const Program& program, const Task& task, OpenOptions options,
                            const Method& method);

// Null if the line is no reply.
Json parse_reply(const std::string& line);

// Throws CaseEnded if the reply ends the case in any way but ok.
void require_ok(const Json& reply);

// Whether the harness checks more than a case's first call, by its `device` or `ready`.
bool checks_later_calls(const Json& reply);

// These add to the facts.
void read_method(const Json& reply, CaseFacts& facts);
void read_ready(const Json& reply, const OpenOptions& options, CaseFacts& facts);
void read_ended(const Json& reply, CaseFacts& facts);

// Those that the reply has besides the time.
void add_metrics(const Json& reply, std::vector<Metric>& metrics);

// The user's line among the frames of a `crash` event.
// " at k.cpp:12". Empty without addr2line, or without line tables in the program.
std::string at_crashed_line(const Json& crash, const fs::path& executable);

}  // namespace paceline
