// What a program printed, in bounded memory: the head and the tail.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace paceline {

class OutputLog {
 public:
  static constexpr std::size_t kept_bytes = std::size_t{64} << 10;  // at each end

  void append(std::string_view text);
  std::string text() const;

 private:
  std::string head_;
  std::string tail_;
  std::size_t dropped_ = 0;
};

// With masks in place of secrets.
void write_log(const std::filesystem::path& file, std::string_view text);

// The last line that is not blank, masked and cut to a length that suits a message.
std::string last_line(std::string_view text);

}  // namespace paceline
