#include "process/output_log.hpp"

#include <fmt/format.h>

#include "model/secrets.hpp"
#include "model/text.hpp"
#include "process/files.hpp"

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
  // A part of a secret could not be masked, so no word is cut in two.
  constexpr std::size_t longest_word = 4096;
  const auto within_reach = [](std::size_t bytes) { return bytes < longest_word ? bytes : 0; };
  const std::size_t head_rest = within_reach(head_.size() - 1 - head_.find_last_of(" \n"));
  const std::size_t tail_rest = within_reach(tail_.find_first_of(" \n"));
  return fmt::format("{}\n[{} bytes left out]\n{}", head_.substr(0, head_.size() - head_rest),
                     dropped_ + head_rest + tail_rest, tail_.substr(tail_rest));
}

void write_log(const fs::path& file, std::string_view text) {
  write_file(file, masked(text));
}

std::string last_line(std::string_view text) {
  text = trim(text);
  return masked(trim(text.substr(text.rfind('\n') + 1))).substr(0, 200);
}

}  // namespace paceline
