// Finds the files that the user's texts name, so that -o replaces none of them. Each function
// throws UserError if it would.
#pragma once

#include <set>
#include "kinds/operand.hpp"

namespace paceline {

// The files that a text names, also within a shell line or by a wildcard, and those that the
// scripts and sources among them name.
class NamedInputs {
 public:
  explicit NamedInputs(fs::path folder) : folder_(std::move(folder)) {}
  void protect(const std::string& text) { protect_names(text, folder_, true); }

 private:
  void protect_names(const std::string& text, const fs::path& folder, bool is_command);
  void protect_names_in(const fs::path& script);

  fs::path folder_;
  std::set<fs::path> seen_;
};

// For a text that was typed in the current folder.
void protect_named_inputs(const std::string& text);

// The operands' manifests and sources, and all that they and the options name.
void protect_inputs(const Request& request, const std::vector<Operand>& operands);

}  // namespace paceline
