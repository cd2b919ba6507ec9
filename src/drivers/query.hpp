// Asks a program about itself. The answer is a line of text, so that it can cross a link.
#pragma once

#include "formats/json.hpp"
#include "protocol/plan.hpp"

namespace paceline {

std::string answer_query(const Query& query);

// What the program's driver returned. Throws CaseEnded if the program gave none.
Json read_answer(const std::string& line);

}  // namespace paceline
