#include "import/known_formats.hpp"

#include "drivers/driver.hpp"
#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/scan.hpp"
#include "import/readers.hpp"

namespace paceline {
namespace {

// The first that recognises a file reads it.
KnownFormats list_formats() {
  KnownFormats formats = own_formats();
  for (const Driver& driver : all_drivers())
    std::ranges::copy(driver.formats, std::back_inserter(formats));
  for (const auto formats_of_tool : {hyperfine_formats, nvbench_formats, ur_formats, lnt_formats,
                                     lit_formats, compute_benchmarks_formats, babelstream_formats,
                                     unibench_formats, brook_formats, velocity_bench_formats}) {
    std::ranges::copy(formats_of_tool(), std::back_inserter(formats));
  }
  std::ranges::stable_sort(formats, {}, &KnownFormat::is_tried_last);
  return formats;
}

const KnownFormats& known_formats() {
  static const KnownFormats formats = list_formats();
  return formats;
}

// A log may start with [INFO], and CSV with a quote.
bool starts_as_json(std::string_view text) {
  text = trim(text);
  if (text.starts_with('{') || text.starts_with("\"{") || text.starts_with("\"[")) return true;
  return text.starts_with('[') && trim(text.substr(1)).find_first_of("{[\"") == 0;
}

void check_is_text(std::string_view text, const std::string& origin) {
  if (trim(text).empty()) throw UserError("{}: it is empty; the run may have ended early", origin);
  if (text.substr(0, 1024).find('\0') != std::string_view::npos) {
    throw UserError("{}: it is UTF-16, compressed or binary; save it as plain UTF-8 text", origin);
  }
}

// Text that was copied from a web page has no-break spaces.
std::string with_plain_blanks(std::string text) {
  constexpr std::string_view no_break = "\u00a0";
  if (!has_text(text, no_break)) return text;
  return replace_all(text, no_break, " ");
}

UserError nothing_recognised(std::string_view text, const std::string& format) {
  if (!format.empty()) return UserError("it holds no results in the format {}", format);
  if (has_text(text, "\n{")) return UserError("it has other text round its JSON; remove that text");
  return UserError("it holds no results in a known format: {}", join(known_format_names()));
}

}  // namespace

Strings known_format_names() {
  Strings names;
  for (const KnownFormat& format : known_formats()) {
    if (names.empty() || names.back() != format.name) names.emplace_back(format.name);
  }
  return names;
}

std::vector<Record> read_results(std::string text, const std::string& origin,
                                 const std::string& format) {
  text = without_markup(std::move(text));
  check_is_text(text, origin);
  const auto is_wanted = [&](const KnownFormat& known) {
    return format.empty() || format == known.name;
  };
  const auto takes_json = [&](const KnownFormat& known) {
    return is_wanted(known) && known.is_json;
  };
  for (const KnownFormat& known : known_formats()) {
    if (is_wanted(known) && known.opens_as_stream && known.opens_as_stream(text))
      return known.read_stream(text, origin);
  }
  std::optional<Json> json;
  if (starts_as_json(text) && std::ranges::any_of(known_formats(), takes_json)) {
    // The text is freed here, as its tree takes several times as much memory.
    json.emplace(parse_json_with_nan(std::exchange(text, {}), origin));
  }
  text = with_plain_blanks(std::move(text));
  return reading(origin, [&] {
    for (const KnownFormat& known : known_formats()) {
      if (json && takes_json(known) && known.is_json(*json)) return known.read_json(*json, origin);
      if (is_wanted(known) && known.is_text && known.is_text(text)) return known.read_text(text);
    }
    throw nothing_recognised(text, format);
  });
}

}  // namespace paceline
