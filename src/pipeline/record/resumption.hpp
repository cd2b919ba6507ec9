// What --resume needs to know of a run or a comparison, and how it finds one.
#pragma once

#include "model/run_entry.hpp"
#include "request/context.hpp"
#include "request/job.hpp"

namespace paceline {

// Changes when paceline is upgraded.
std::string this_installation();

struct Resumption {
  Job job;
  std::string directory;  // operands and flags were typed there
  Settings builds;        // as in `event::Prepared`
  Strings done;           // the labels of other machines that have finished
  std::string installation = this_installation();  // that began it
};

std::string resumption_text(const Resumption& resumption);

// "run" or "ab".
const char* command_of(const Job& job);

// Until its programs are built, a command is not in the store, where a failed start would count as
// a run. The workdir remembers the latest such command.
void remember_start(const Resumption& resumption, const Record& header, Context& context);
void forget_start(const Resumption& resumption, Context& context);

struct Unfinished {
  Resumption resumption;
  std::optional<RunId> id;
  Record record;  // its header, if it is not in the store
};

// Without `reference` it is the newest one of the given kind; if that has operands, the newest with
// the same. The given limits and gate replace the stored ones. Throws UserError.
Unfinished find_unfinished(const std::string& reference, const Job& given, Context& context);

}  // namespace paceline
