#include "kinds/futhark/driver/spec.hpp"

#include <algorithm>
#include <map>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "kinds/futhark/driver/dataset.hpp"

namespace paceline {
namespace {

using DatasetInput = FutharkDataset::Input;
using DatasetCheck = FutharkDataset::Check;

constexpr std::string_view test_block_start = "-- ==";
constexpr std::string_view spec_blanks = " \t\r\n";

bool is_tag_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

// Steps through a test block from its `==` on, without the comment marks.
class TestBlockScanner {
 public:
  TestBlockScanner(std::string_view text, std::size_t first_line)
      : text_(text), rest_(text), first_line_(first_line) {}

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(spec_blanks), rest_.size()));
    return rest_.empty();
  }

  bool take(std::string_view token) {
    if (at_end() || !rest_.starts_with(token)) return false;
    const bool word_goes_on = is_tag_letter(token.back()) && rest_.size() > token.size() &&
                              is_tag_letter(rest_[token.size()]);
    if (!word_goes_on) rest_.remove_prefix(token.size());
    return !word_goes_on;
  }

  std::string word() {
    at_end();
    return cut(std::ranges::find_if_not(rest_, is_tag_letter) - rest_.begin());
  }

  std::string rest_of_line() { return cut(rest_.find('\n')); }

  std::string file_name() {
    if (at_end()) throw error("a file's name");
    return cut(rest_.find_first_of(spec_blanks));
  }

  // After the opening quote.
  std::string quoted() {
    std::string text;
    while (!rest_.starts_with('"')) {
      if (rest_.starts_with('\\')) rest_.remove_prefix(1);
      if (rest_.empty()) throw error("a closing quote");
      text += cut(1);
    }
    rest_.remove_prefix(1);
    return text;
  }

  std::string braced() {
    if (!take("{")) throw error("{");
    const std::string_view start = rest_;
    for (int depth = 1; depth > 0;) {
      if (rest_.empty()) throw error("}");
      const char letter = cut(1).front();
      if (letter == '"') quoted();
      if (letter == '{') ++depth;
      if (letter == '}') --depth;
    }
    return std::string(trim(start.substr(0, start.size() - rest_.size() - 1)));
  }

  UserError error(std::string_view wanted) const {
    const auto lines =
        std::ranges::count(trim(text_.substr(0, text_.size() - rest_.size() + 1)), '\n');
    const std::string_view found = trim(rest_.substr(0, rest_.find('\n'))).substr(0, 30);
    return UserError("line {}: the test block needs {} {}; a blank line ends a block",
                     first_line_ + lines, wanted,
                     rest_.empty() ? "before its end" : fmt::format("in place of \"{}\"", found));
  }

 private:
  std::string cut(std::size_t length) {
    const std::string_view part = rest_.substr(0, length);
    rest_.remove_prefix(part.size());
    return std::string(part);
  }

  std::string_view text_;
  std::string_view rest_;
  std::size_t first_line_;
};

bool has_tag(const FutharkDataset& dataset, std::string_view tag) {
  return std::ranges::find(dataset.tags, tag) != dataset.tags.end();
}

Strings spec_words(const std::string& text) {
  Strings words;
  for (const std::string& line : split(text, '\n')) {
    for (const std::string_view word : words_of(trim(line))) words.emplace_back(word);
  }
  return words;
}

void read_dataset_input(TestBlockScanner& block, FutharkDataset& dataset) {
  if (block.take("\"")) dataset.label = block.quoted();
  while (!block.take("input")) {
    if (dataset.tags.emplace_back(block.word()).empty()) throw block.error("\"input\"");
  }
  const bool is_script = has_tag(dataset, "script");
  if (block.take("@")) {
    dataset.input = is_script ? DatasetInput::script_file : DatasetInput::file;
    dataset.values = block.file_name();
    return;
  }
  if (is_script) dataset.input = DatasetInput::script;
  if (has_tag(dataset, "random")) dataset.input = DatasetInput::random;
  dataset.values = block.braced();
}

// False if it expects an error.
bool read_dataset_outcome(TestBlockScanner& block, FutharkDataset& dataset) {
  if (block.take("error:")) {
    block.rest_of_line();
    return false;
  }
  if (block.take("auto")) {
    if (!block.take("output")) throw block.error("\"output\"");
    dataset.check = DatasetCheck::generated;
  } else if (block.take("output")) {
    dataset.check = DatasetCheck::given;
    if (block.take("@")) dataset.expected_file = block.file_name();
    dataset.expected =
        dataset.expected_file.empty() ? "{ " + block.braced() + " }" : "@ " + dataset.expected_file;
  }
  return true;
}

// The first block's tags are the whole program's.
void read_test_block(TestBlockScanner block, Strings& program_tags,
                     std::vector<FutharkDataset>& datasets) {
  block.take("==");
  if (block.take("tags")) program_tags = spec_words(block.braced());
  Strings entries{"main"};
  std::vector<FutharkDataset> own;
  for (int index = 0; !block.at_end();) {
    if (block.take("entry:")) {
      entries = spec_words(block.rest_of_line());
    } else if (block.take("error:") || block.take("warning:")) {
      block.rest_of_line();
    } else if (block.take("structure")) {
      block.word();
      block.braced();
    } else {
      FutharkDataset dataset{.index = index++};
      read_dataset_input(block, dataset);
      dataset.tags.insert(dataset.tags.end(), program_tags.begin(), program_tags.end());
      const bool succeeds = read_dataset_outcome(block, dataset);
      if (succeeds && !has_tag(dataset, "nobench") && !has_tag(dataset, "disable")) {
        own.push_back(std::move(dataset));
      }
    }
  }
  for (const std::string& entry : entries) {
    for (const FutharkDataset& dataset : own) datasets.emplace_back(dataset).entry = entry;
  }
}

// On one line, spaced as Futhark prints values.
std::string plain_values(const FutharkDataset& dataset) {
  std::string text;
  for (const char letter : join(spec_words(join(split(dataset.values, ','), ", ")), " ")) {
    if (letter == '_' && dataset.input != DatasetInput::script) continue;
    if ((letter == ',' || letter == ']') && text.ends_with(' ')) text.pop_back();
    if (letter == ']' && text.ends_with(',')) text.pop_back();
    if (letter != ' ' || !text.ends_with('[')) text += letter;
  }
  return text;
}

// Unlike a name in Futhark's results, the source has every argument.
FutharkArguments arguments_in_source(const FutharkDataset& dataset) {
  if (dataset.input != DatasetInput::literal && dataset.input != DatasetInput::random) return {};
  FutharkArguments arguments = futhark_arguments("#0 (\"" + plain_values(dataset) + "\")");
  if (!dataset.label.empty()) arguments.complete = false;
  return arguments;
}

}  // namespace

std::string FutharkDataset::name() const {
  constexpr std::size_t longest_literal = 50;  // as Futhark cuts them
  if (!label.empty()) return label;
  if (input == Input::script_file) return values;
  if (input == Input::file)
    return values.substr(0, values.size() - (values.ends_with(".gz") ? 3 : 0));
  std::string text = plain_values(*this);
  if (input != Input::literal) return text;
  if (text.size() > longest_literal) text = text.substr(0, longest_literal) + "...";
  return fmt::format("#{} (\"{}\")", index, text);
}

std::string FutharkDataset::spec() const {
  std::string text;
  if (input == Input::random) text = "random ";
  if (input == Input::script || input == Input::script_file) text = "script ";
  const bool in_file = input == Input::file || input == Input::script_file;
  text += in_file ? "input @ " + values : "input { " + values + " }";
  if (check == Check::given) text += " output " + expected;
  // Futhark keeps a generated output in a file that is named after the data set.
  if (check == Check::generated) text = fmt::format("\"{}\" {} auto output", digest(text), text);
  return fmt::format("==\nentry: {}\n{}\n", entry, text);
}

std::vector<FutharkDataset> read_futhark_datasets(std::string_view source,
                                                  const std::string& origin) {
  std::vector<FutharkDataset> datasets;
  Strings program_tags;
  const Strings lines = split(source, '\n');
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (!lines[at].starts_with(test_block_start)) continue;
    const std::size_t first_line = at + 1;
    std::string block;
    for (; at < lines.size() && lines[at].starts_with("--"); ++at) {
      block += lines[at].substr(2) + "\n";
    }
    reading(origin, [&] { read_test_block({block, first_line}, program_tags, datasets); });
  }
  return datasets;
}

std::vector<FutharkDataset> read_futhark_spec(std::string_view spec, const std::string& origin) {
  std::vector<FutharkDataset> datasets;
  Strings tags;
  LineScanner lines(spec);
  while (const auto line = lines.next()) {
    if (!line->text.starts_with("==")) continue;
    const std::string_view block = spec.substr(line->text.data() - spec.data());
    reading(origin, [&] { read_test_block({block, line->number}, tags, datasets); });
    return datasets;
  }
  throw UserError("{}: a spec file needs a line \"==\" above its data sets", origin);
}

std::string with_futhark_datasets(std::string_view source,
                                  const std::vector<FutharkDataset>& datasets) {
  std::string text;
  for (const std::string& line : split(source, '\n')) {
    text += (line.starts_with(test_block_start) ? "--" : line) + "\n";
  }
  for (const FutharkDataset& dataset : datasets) {
    text += "\n-- " + join(split(trim(dataset.spec()), '\n'), "\n-- ") + "\n";
  }
  return text;
}

std::vector<Params> futhark_params_of(const std::vector<FutharkDataset>& datasets) {
  std::map<std::string, std::vector<std::size_t>> places;
  for (std::size_t i = 0; i < datasets.size(); ++i) places[datasets[i].entry].push_back(i);
  std::vector<Params> all(datasets.size());
  for (const auto& [entry, indices] : places) {
    Strings names(indices.size());
    std::vector<FutharkArguments> arguments(indices.size());
    for (std::size_t i = 0; i < indices.size(); ++i) {
      names[i] = datasets[indices[i]].name();
      arguments[i] = arguments_in_source(datasets[indices[i]]);
    }
    const std::vector<Params> params = futhark_params(names, arguments);
    std::map<Params, std::int64_t> uses;  // two blocks may use one name
    for (std::size_t i = 0; i < indices.size(); ++i) {
      all[indices[i]] = params[i];
      if (++uses[params[i]] > 1) all[indices[i]][occurrence_param] = uses[params[i]];
    }
  }
  return all;
}

}  // namespace paceline
