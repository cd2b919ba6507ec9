// Takes the secrets out of what must be written down and used again, and puts them back.
#pragma once

#include "formats/json.hpp"
#include "model/secrets.hpp"

namespace paceline {

// Leaves a gap in each one's place, which names its position in the list.
Secrets take_secrets(Json& json);

// They also get their former masks again.
void put_secrets(Json& json, const Secrets& secrets);

struct Gaps {
  std::string outline;  // the text with all its gaps alike
  std::vector<std::size_t> positions;
};

Gaps gaps_in(const std::string& text);

}  // namespace paceline
