#include "cli/commands.hpp"

namespace paceline {

int suite_command(const Invocation& /*invocation*/) {
  return exit_status::bad_input;
}

}  // namespace paceline
