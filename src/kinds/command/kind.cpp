// A shell line, which is timed as a whole.
#include "kinds/program_listing.hpp"
#include "projects/checkout.hpp"

namespace paceline {
namespace {

Strings command_words(const std::string& line, const Request& request) {
  if (request.no_shell) return shell_words(line);
  if (request.program_arguments.empty()) return {"sh", "-c", line};
  return {"sh", "-c", line + " \"$@\"", "sh"};
}

class CommandKind : public Kind {
 public:
  CommandKind()
      : Kind({.name = "command",
              .build = KindTraits::Build::has_none,
              .lists_without_building = true}) {}

  // A mistyped name or path is an error, and not a command that fails.
  std::optional<Operand> recognise_name(const std::string& text,
                                        const Lookup& lookup) const override {
    const bool is_one_word = text.find_first_of(" \t\n;|&<>($`") == std::string::npos;
    if (!lookup.request.allows_commands ||
        (is_one_word && text != ":" && !find_program(text, lookup.request.folder())))
      return std::nullopt;
    return Operand{this, text};
  }

  void list(std::span<const Operand> operands, BuildContext& context,
            Listing& listing) const override {
    const Request& request = context.request();
    for (const Operand& operand : operands) {
      Command command{command_words(operand.text, request)};
      if (!is_working_tree(request.rev)) command.directory = at_revision(request.folder(), context);
      list_program(program_for(command_driver, command, request),
                   {.kind = this, .origin = operand.text}, context, listing);
    }
  }

  std::vector<Command> commands(const Operand& operand) const override {
    return {{{"sh", "-c", operand.text}}};
  }
};

}  // namespace

const Kind& command_kind() {
  static const CommandKind kind;
  return kind;
}

}  // namespace paceline
