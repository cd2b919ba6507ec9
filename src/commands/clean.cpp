#include "commands/commands.hpp"
#include "output/tables/numbers.hpp"
#include "pipeline/execute/dispatch.hpp"

namespace paceline {

int clean_command(const Invocation& invocation) {
  Request request;
  CommandFlags flags("paceline clean",
                     "Remove builds, references and logs from the workdir. Stored runs stay.",
                     "paceline clean saxpy.cpp");
  flags.operands("WHAT", request.whats, "whose builds to remove (everything's)");
  add_options(flags, request, {OptionSet::remote});
  if (!flags.parse(invocation.arguments)) return exit_status::success;

  Context context = flags.context(invocation);
  const auto bytes = static_cast<double>(clean_everywhere(request, context));
  print_result("freed " + format_bytes(bytes) + "\n");
  return exit_status::success;
}

}  // namespace paceline
