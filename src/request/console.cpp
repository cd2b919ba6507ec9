#include "request/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cmath>

#include "model/secrets.hpp"
#include "output/tables/terminal_text.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

bool is_capable_terminal(int descriptor) {
  return isatty(descriptor) != 0 && variable_or("TERM", "") != "dumb";
}

winsize terminal_size(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
    return {.ws_row = 24, .ws_col = 100};
  return size;
}

std::string time_left(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s left", whole);
  return fmt::format("{} min {:02} s left", whole / 60, whole % 60);
}

}  // namespace

Style style_for(int descriptor) {
  return {.width = std::clamp<int>(terminal_size(descriptor).ws_col, 40, 100),
          .colour = is_capable_terminal(descriptor) && variable_or("NO_COLOR", "").empty()};
}

Console::Console() : is_terminal_(is_capable_terminal(STDERR_FILENO)) {}

void Console::redirect(std::function<void(const std::string&)> take_note) {
  take_note_ = std::move(take_note);
  is_terminal_ = false;
}

void Console::note(const std::string& unmasked) {
  const std::string text = masked(unmasked);
  if (!said_.insert(text).second) return;
  if (take_note_) {
    take_note_(text);
    return;
  }
  clear();
  for (const std::string& line : split(text, '\n')) fmt::print(stderr, "{}\n", printable(line));
}

void Console::warn(const std::string& text) {
  note("warning: " + text);
}

void Console::begin(const std::string& activity) {
  activity_ = activity;
  began_ = Clock::now();
  if (!is_terminal_) note(activity);
}

bool Console::is_due() const {
  return is_terminal_ && seconds_since(drawn_) > 0.1;
}

std::size_t Console::spare_lines() {
  return std::max(terminal_size(STDERR_FILENO).ws_row - 3, 1);
}

void Console::progress(double done, double total, const std::string& detail,
                       const Strings& lines_above) {
  if (!is_due()) return;
  constexpr std::size_t bar_width = 20;
  const double share = total > 0 ? std::clamp(done / total, 0.0, 1.0) : 0;
  const auto filled = static_cast<std::size_t>(share * bar_width);
  const double spent = seconds_since(began_);
  const std::string left = share > 0 && spent > 0.5 ? time_left(spent / share - spent) + "  " : "";
  const std::string bar =
      fmt::format("{} [{}{}] {:3.0f}%  {}{}", activity_, std::string(filled, '#'),
                  std::string(bar_width - filled, '.'), 100 * share, left, detail);
  clear();
  for (const std::string& line : lines_above) fmt::print(stderr, "{}\n", line);
  fmt::print(stderr, "{}\n", shorten(printable(masked(bar)), style().width - 1));
  lines_drawn_ = lines_above.size() + 1;
  drawn_ = Clock::now();
}

void Console::clear() {
  if (lines_drawn_ > 0) std::fprintf(stderr, "\x1b[%zuF\x1b[J", std::exchange(lines_drawn_, 0));
}

}  // namespace paceline
