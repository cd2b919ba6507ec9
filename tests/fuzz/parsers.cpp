#include "fuzz/parsers.hpp"

#include <stdexcept>

#include "fuzz/matrices.hpp"
#include "import/known_formats.hpp"
#include "import/program_output.hpp"
#include "kinds/futhark/driver/dataset.hpp"
#include "kinds/futhark/driver/spec.hpp"
#include "model/error.hpp"
#include "model/units.hpp"
#include "output/exports/markdown.hpp"
#include "output/exports/output.hpp"
#include "process/files.hpp"
#include "remote/address.hpp"
#include "store/run_name.hpp"
#include "suite/manifest.hpp"
#include "suite/selector.hpp"
#include "suite/sweep.hpp"

namespace paceline::test {
namespace {

void require_property(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

void refusable(const std::function<void()>& work) {
  try {
    work();
  } catch (const UserError&) {  // NOLINT(bugprone-empty-catch): it is the right answer to bad input
  }
}

// What can be read must also be shown, and read again from paceline's own JSON.
void parse_results(const std::string& text) {
  std::vector<Record> records;
  refusable([&] { records = read_results(text, "input"); });
  if (records.empty()) return;
  for (const Format format : {Format::table, Format::csv, Format::markdown})
    refusable([&] { render(records, format, {}); });
  const std::string json = render(records, Format::json, {});
  require_property(read_results(json, "own").size() == records.size(), "JSON keeps the records");
}

void parse_futhark(const std::string& text) {
  refusable([&] { futhark_params({text}); });
  refusable([&] { read_futhark_spec(text, "input"); });
  refusable([&] {
    const std::vector<FutharkDataset> datasets = read_futhark_datasets(text, "input");
    futhark_params_of(datasets);
    with_futhark_datasets(text, datasets);
  });
}

void parse_manifest(const std::string& text) {
  static const ScratchFolder folder;
  write_file(folder.path() / manifest_file_name, text);
  refusable([&] { read_manifest(folder.path() / manifest_file_name); });
}

void parse_options(const std::string& text) {
  refusable([&] { parse_axes({text}); });
  refusable([&] { parse_selector(text); });
  refusable([&] { parse_columns({text}); });
  refusable([&] { addresses_of({.on = {text}}); });
  refusable([&] { RunReference::parse(text); });
  conversion_factor(text, "s");
  conversion_factor("GB/s", text);
}

void parse_words(const std::string& text) {
  refusable([&] { fill_command({"sh", "-c", text}, {{"n", "a b"}, {"source", "'"}}); });
  Strings words;
  refusable([&] { words = shell_words(text); });
  require_property(shell_words(shell_line(words)) == words, "quoting keeps the words");
  require_property(fit_markdown(text, 400).size() <= 400, "Markdown keeps to its limit");
}

void parse_matrix(const std::string& text) {
  static const ScratchFolder folder;
  write_file(folder.path() / "input.mtx", text);
  accepts_matrix(folder.path() / "input.mtx");
}

void parse_velocity(const std::string& text) {
  for (const std::string& format : velocity_format_names())
    refusable([&] { read_program_output(format, text, "input"); });
}

}  // namespace

const Parsers& all_parsers() {
  static const Parsers parsers{{"results", parse_results},   {"futhark", parse_futhark},
                               {"manifest", parse_manifest}, {"options", parse_options},
                               {"words", parse_words},       {"matrix", parse_matrix},
                               {"velocity", parse_velocity}};
  return parsers;
}

}  // namespace paceline::test
