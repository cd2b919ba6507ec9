#include "cli/commands.hpp"

namespace paceline {

int sneaker_command(const Invocation& /*invocation*/) {
  return exit_status::bad_input;
}

}  // namespace paceline
