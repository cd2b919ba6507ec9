// Resolves requests in a folder of its own, without building or starting anything.
#pragma once

#include <gmock/gmock.h>

#include "model/error.hpp"
#include "pipeline/resolve/operands.hpp"
#include "pipeline/resolve/selection.hpp"
#include "support/temp_dir.hpp"

namespace paceline::test {

using testing::ElementsAre;
using testing::HasSubstr;

inline constexpr const char* two_entry_program = R"(-- ==
-- entry: main double
-- random input { [10]f32 }
-- random input { [20]f32 }
entry main (xs: []f32) = xs
entry double (xs: []f32) = map (*2) xs
)";

class Resolving : public testing::Test {
 protected:
  Resolving() {
    context.console().redirect([this](const std::string& text) { notes.push_back(text); });
  }

  Operand operand(const std::string& text, Request request = {}) {
    request.whats = {text};
    request.set_folder(folder.path());
    return read_operands(request, context.workdir_root()).at(0);
  }

  std::string kind_of(const std::string& text, const Request& request = {}) {
    return operand(text, request).kind->traits.name;
  }

  Strings cases_of(Request request) {
    request.set_folder(folder.path());
    BuildContext builds(context, request);
    Strings names;
    for (const Selection selection = select_cases(builds);
         const CaseGroup& group : selection.groups) {
      for (const CaseId& id : group.cases) names.push_back(id.name());
    }
    return names;
  }

  std::string refusal_of(const Request& request) {
    try {
      return "it was not refused: " + join(cases_of(request));
    } catch (const UserError& error) {
      return error.what();
    }
  }

  TempDir folder;
  Context context{folder.path() / "work", "paceline"};
  Strings notes;
};

}  // namespace paceline::test
