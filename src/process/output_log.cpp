#include "process/output_log.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace paceline {

void OutputLog::append(std::string_view text) {
  const std::size_t room = std::min(kept_bytes - head_.size(), text.size());
  head_ += text.substr(0, room);
  tail_ += text.substr(room);
  if (tail_.size() > 2 * kept_bytes) {
    dropped_ += tail_.size() - kept_bytes;
    tail_.erase(0, tail_.size() - kept_bytes);
  }
}

std::string OutputLog::text() const {
  if (dropped_ == 0) return head_ + tail_;
  return fmt::format("{}\n[{} bytes left out]\n{}", head_, dropped_, tail_);
}

std::string last_line(std::string_view text) {
  text = trim(text);
  return std::string(trim(text.substr(text.rfind('\n') + 1)).substr(0, 200));
}

}  // namespace paceline
