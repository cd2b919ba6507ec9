// What the terminal that text is laid out for can show.
#pragma once

namespace paceline {

struct Style {
  int width = 100;  // columns
  bool colour = false;
};

}  // namespace paceline
