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
    fs::current_path(folder.path());
    context.console().redirect([this](const std::string& text) { notes.push_back(text); });
  }
  ~Resolving() override { fs::current_path(before_); }

  Operand operand(const std::string& text, Request request = {}) {
    request.whats = {text};
    return read_operands(request).at(0);
  }

  std::string kind_of(const std::string& text, const Request& request = {}) {
    const Strings names{"built-in", "source", "futhark", "executable", "command", "manifest"};
    return names.at(static_cast<std::size_t>(operand(text, request).kind));
  }

  Strings cases_of(const Request& request) {
    Workshop workshop(context, request);
    Strings names;
    for (const SelectedCase& each : select_cases(workshop).cases) names.push_back(each.id.name());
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

 private:
  fs::path before_ = fs::current_path();
};

}  // namespace paceline::test
