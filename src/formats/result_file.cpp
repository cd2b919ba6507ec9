#include "formats/result_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>

#include "formats/json_fields.hpp"
#include "formats/result_json.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

struct FileFormat {
  const char* name;
  bool (*recognises)(const Json& json);
  std::vector<Record> (*read)(const Json& json);
};

bool declares_format(const Json& json, const char* format) {
  return json.contains("format") && json.at("format") == format;
}

bool is_run_json(const Json& json) {
  return declares_format(json, run_format);
}

bool is_comparison_json(const Json& json) {
  return declares_format(json, comparison_format);
}

bool is_record_array(const Json& json) {
  return json.is_array() && !json.empty() &&
         (is_run_json(json.front()) || is_comparison_json(json.front()));
}

std::vector<Record> read_one_record(const Json& json) {
  std::vector<Record> records;
  records.push_back(record_from_json(json));
  return records;
}

std::vector<Record> read_record_array(const Json& json) {
  std::vector<Record> records;
  for (const Json& element : json) {
    try {
      records.push_back(record_from_json(element));
    } catch (const FieldError& error) {
      throw error.under(fmt::format("[{}]", records.size()));
    }
  }
  return records;
}

constexpr std::array file_formats{
    FileFormat{run_format, is_run_json, read_one_record},
    FileFormat{comparison_format, is_comparison_json, read_one_record},
    FileFormat{"an array of those", is_record_array, read_record_array},
};

void check_result_size(const std::filesystem::path& file, std::uintmax_t size) {
  if (size <= largest_result_file) return;
  throw UserError("{}: a result file may hold at most 1 GiB; split the run with --filter",
                  file.string());
}

// A pipe has no size beforehand, so the limit is also kept while reading.
std::string read_result_text(const std::filesystem::path& file) {
  std::error_code no_size;
  const auto size = std::filesystem::file_size(file, no_size);
  if (!no_size) check_result_size(file, size);

  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    check_result_size(file, text.size() + stream.gcount());
    text.append(block.data(), stream.gcount());
  }
  if (!stream.eof()) {
    throw UserError("{}: cannot read it: {}", file.string(),
                    std::generic_category().message(errno));
  }
  return text;
}

}  // namespace

std::vector<Record> read_result_file(const std::filesystem::path& file) {
  const Json json = parse_json(read_result_text(file), file.string());
  Strings known;
  for (const FileFormat& format : file_formats) {
    try {
      if (format.recognises(json)) return format.read(json);
    } catch (const FieldError& error) {
      throw UserError("{}: {}", file.string(), error.what());
    }
    known.emplace_back(format.name);
  }
  throw UserError("{}: it holds no results in a known format: {}", file.string(), join(known));
}

}  // namespace paceline
