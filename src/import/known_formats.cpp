#include "import/known_formats.hpp"

#include "drivers/driver.hpp"
#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/result_json.hpp"
#include "formats/scan.hpp"
#include "import/babelstream.hpp"
#include "import/brook_points.hpp"
#include "import/compute_benchmarks.hpp"
#include "import/hyperfine_csv.hpp"
#include "import/hyperfine_json.hpp"
#include "import/lit_json.hpp"
#include "import/lnt_json.hpp"
#include "import/nvbench_json.hpp"
#include "import/own_json.hpp"
#include "import/unibench.hpp"
#include "import/ur_results.hpp"
#include "import/velocity_bench.hpp"

namespace paceline {
namespace {

KnownFormat::Records read_own_json(const Json& json, const std::string& /*origin*/) {
  return records_from_own_json(json);
}

KnownFormat::Records read_own_stream(std::string_view text, const std::string& origin) {
  KnownFormat::Records records;
  records.emplace_back(run_from_own_text(text, origin));
  return records;
}

KnownFormat::Records read_ur_json(const Json& json, const std::string& origin) {
  std::vector<Run> runs = runs_from_ur_json(json, origin);
  return {std::make_move_iterator(runs.begin()), std::make_move_iterator(runs.end())};
}

// The first that recognises a file reads it.
std::vector<KnownFormat> list_formats() {
  std::vector<KnownFormat> formats{
      {.name = run_format, .opens_as_stream = opens_as_own_run, .read_stream = read_own_stream},
      {run_format, is_own_json, read_own_json}};
  for (const Driver& driver : all_drivers())
    formats.insert(formats.end(), driver.formats.begin(), driver.formats.end());
  formats.insert(
      formats.end(),
      {json_format<run_from_hyperfine_json>("hyperfine", is_hyperfine_json),
       text_format<run_from_hyperfine_csv>("hyperfine", is_hyperfine_csv),
       json_format<run_from_nvbench_json>("nvbench", is_nvbench_json),
       KnownFormat{"ur", is_ur_json, read_ur_json},
       json_format<run_from_lnt_json>("lnt", is_lnt_json),
       streamed_format<run_from_lit_text>("lit", opens_as_lit_json),
       json_format<run_from_lit_json>("lit", is_lit_json),
       text_format<run_from_compute_benchmarks>("compute-benchmarks", is_compute_benchmarks),
       text_format<run_from_babelstream>("babelstream", is_babelstream),
       text_format<run_from_babelstream_csv>("babelstream", is_babelstream_csv),
       text_format<run_from_unibench>("unibench", is_unibench),
       text_format<run_from_brook_points>("brook", is_brook_points),
       text_format<run_from_velocity_bench>("velocity-bench", is_velocity_bench)});
  std::ranges::stable_sort(formats, {}, &KnownFormat::is_tried_last);
  return formats;
}

const std::vector<KnownFormat>& known_formats() {
  static const std::vector<KnownFormat> formats = list_formats();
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
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_blank = std::string_view(text).substr(i).starts_with(no_break);
    text[kept++] = is_blank ? ' ' : text[i];
    if (is_blank) ++i;
  }
  text.resize(kept);
  return text;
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
