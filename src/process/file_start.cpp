#include "process/file_start.hpp"

#include <unistd.h>

#include <cstring>
#include <fstream>

#include "model/error.hpp"

namespace paceline {

std::string read_start_of_file(const fs::path& file, std::size_t bytes) {
  if (fs::is_directory(file)) throw UserError("cannot read {}: it is a folder", file.string());
  std::string text(bytes, '\0');
  std::ifstream stream(file, std::ios::binary);
  text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  if (stream.is_open() && !stream.bad()) return text;
  throw UserError("cannot read {}: {}", file.string(), std::strerror(errno));
}

std::string start_if_readable(const fs::path& file, std::size_t bytes) {
  std::error_code unusable;
  const bool is_readable = fs::is_regular_file(file, unusable) && access(file.c_str(), R_OK) == 0;
  return is_readable ? read_start_of_file(file, bytes) : "";
}

}  // namespace paceline
