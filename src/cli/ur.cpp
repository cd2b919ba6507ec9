#include "cli/commands.hpp"

namespace paceline {

int ur_command(const Invocation& /*invocation*/) {
  return exit_status::bad_input;
}

}  // namespace paceline
