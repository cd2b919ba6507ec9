// What the user has asked of the tables, in the terminal, in Markdown and on a page.
#pragma once

#include <string>

namespace paceline {

struct TableOptions {
  std::string relative_to;  // the column that speed-ups are over; empty for serial
  bool details = false;
};

}  // namespace paceline
