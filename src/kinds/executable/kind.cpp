// A program that the user has built. The drivers tell which framework's it is.
#include <unistd.h>

#include "drivers/driver.hpp"
#include "kinds/program_listing.hpp"
#include "projects/checkout.hpp"

namespace paceline {
namespace {

class ExecutableKind : public Kind {
 public:
  ExecutableKind() : Kind({.name = "executable", .build = KindTraits::Build::is_built}) {}

  std::optional<Operand> recognise_file(const std::string& text,
                                        const Lookup& lookup) const override {
    const fs::path path = lookup.path_of(text);
    if (!lookup.is_file(path) || access(path.c_str(), X_OK) != 0) return std::nullopt;
    return Operand{this, text, path};
  }

  // One on the PATH is taken for a command, unless --driver says what it is.
  std::optional<Operand> recognise_name(const std::string& text,
                                        const Lookup& lookup) const override {
    const std::optional<fs::path> program = find_program(text, lookup.request.folder());
    if (!program || lookup.request.driver.empty()) return std::nullopt;
    return Operand{this, text, *program};
  }

  void list(std::span<const Operand> operands, BuildContext& context,
            Listing& listing) const override {
    const Request& request = context.request();
    for (const Operand& operand : operands) {
      Command command;
      if (!is_working_tree(request.rev)) command.directory = at_revision(request.folder(), context);
      command.argv = {at_revision(operand.path, context)};
      const std::string driver =
          request.driver.empty() ? driver_of_executable(command.argv[0]) : request.driver;
      list_program(program_for(driver, command, request), {.kind = this, .origin = operand.text},
                   context, listing);
    }
  }

  std::vector<Command> commands(const Operand& operand) const override {
    return {{{operand.path}}};
  }
};

}  // namespace

const Kind& executable_kind() {
  static const ExecutableKind kind;
  return kind;
}

}  // namespace paceline
