// Progress, notes and warnings, on stderr. Only a terminal gets a progress bar.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "model/text.hpp"
#include "output/tables/terminal_text.hpp"
#include "process/spawn.hpp"

namespace paceline {

// For what goes to that descriptor: no wider than its terminal, and in colour only on one.
Style style_for(int descriptor);

class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear(); }

  // From now on, notes go there, and there is no progress bar.
  void redirect(std::function<void(const std::string&)> take_note);

  // The same text is said once, with masks in place of secrets.
  void note(const std::string& unmasked);
  void warn(const std::string& text);

  // A new activity starts the clock that the time left is estimated by. Without a terminal, it is
  // announced in one line.
  void begin(const std::string& activity);
  void progress(double done, double total, const std::string& detail,
                const Strings& lines_above = {});
  void clear();

  // Whether `progress` would draw now; it keeps to ten times a second.
  bool is_due() const;
  static std::size_t spare_lines();
  static Style style() { return style_for(2); }

 private:
  bool is_terminal_;
  std::function<void(const std::string&)> take_note_;
  std::set<std::string> said_;
  std::string activity_;
  Clock::time_point began_;
  Clock::time_point drawn_;
  std::size_t lines_drawn_ = 0;
};

}  // namespace paceline
