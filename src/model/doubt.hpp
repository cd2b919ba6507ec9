// A reason to doubt a case's time or its check. Logic reads the code, and people read the text.
#pragma once

#include <string>
#include <vector>

#include "model/text.hpp"

namespace paceline {

struct Doubt {
  // A doubt needs a code of its own only if some logic treats it differently from the others.
  enum class Code { other, throttled, crowded, shared_gpu, empty_loop, old_harness };

  std::string text;  // a short sentence
  Code code = Code::other;

  static Doubt of(Code code);

  // Files, events and the harness's replies hold the text alone. Only their reader calls this.
  static Doubt from_text(std::string text);

  bool operator==(const Doubt&) const = default;
};

Strings texts_of(const std::vector<Doubt>& doubts);

}  // namespace paceline
