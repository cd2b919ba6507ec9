// A value of a TOML file that knows where it stands, so that each mistake names file, line and key.
#include <toml++/toml.h>

#include <algorithm>
#include <array>

#include "model/secrets.hpp"
#include "process/files.hpp"
#include "suite/manifest.hpp"
#include "suite/manifest_tables.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_manifest_bytes = std::size_t{1} << 20;
// The parser recurses once for each dot of a key.
constexpr std::size_t longest_manifest_line = std::size_t{16} << 10;
constexpr std::size_t longest_manifest_key = 500;

std::string read_manifest_text(const std::filesystem::path& file) {
  std::string text = read_start_of_file(file, most_manifest_bytes + 1);
  if (text.size() > most_manifest_bytes) {
    throw ManifestError(file, "a manifest may have 1 MiB at most; split it into several");
  }
  const Strings lines = split(text, '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].size() <= longest_manifest_line) continue;
    throw ManifestError(fmt::format("{}:{}", file.string(), i + 1),
                        "a line may have 16 KiB at most; break it up");
  }
  return text;
}

// Fit for a one-line message.
std::string without_controls(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

[[noreturn]] void refuse_toml(const std::string& file, const std::string& text,
                              const toml::parse_error& error) {
  const Strings lines = split(text, '\n');
  const std::size_t line = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
  const std::string place = fmt::format("{}:{}", file, line);
  const std::string_view whole = trim(lines[line - 1]);
  const std::string tight = replace_all(whole, " = ", "=");  // as masking knows an assignment
  const std::string safe = masked(tight) == tight ? std::string(whole) : masked(tight);
  const std::string shown = without_controls(safe.substr(0, 60));
  std::string cause = without_controls(std::string(error.description()));
  if (lower_case(cause).find("utf-8") != std::string::npos) {
    throw ManifestError(place, "this is not UTF-8, which TOML requires; save it as UTF-8");
  }
  if (cause.find("escape sequence") != std::string::npos) {
    cause += "; put text with backslashes in 'single quotes'";
  }
  throw ManifestError(place, fmt::format("`{}` is not valid TOML: {}", shown, cause));
}

void fill_field(ManifestField& field, const toml::node& node) {
  using Kind = ManifestField::Kind;
  const auto add_child = [&](const std::string& key, std::string full_key, const toml::node& held) {
    ManifestField child{.file = field.file,
                        .line = held.source().begin.line,
                        .key = key,
                        .full_key = std::move(full_key)};
    if (child.full_key.size() > longest_manifest_key) field.refuse("holds a key that is too long");
    fill_field(child, held);
    if (field.key == "env" || field.key == "defines") learn_variable(key, child.text);
    learn_secrets(child.text);
    field.children.push_back(std::move(child));
  };

  if (const toml::table* table = node.as_table()) {
    std::vector<std::pair<const toml::key*, const toml::node*>> entries;
    for (const auto& [key, held] : *table) entries.emplace_back(&key, &held);
    std::ranges::sort(entries, [](const auto& one, const auto& other) {
      return one.first->source().begin < other.first->source().begin;
    });
    for (const auto& [key, held] : entries) {
      const std::string name(key->str());
      add_child(name, field.full_key.empty() ? name : field.full_key + "." + name, *held);
    }
  } else if (const toml::array* array = node.as_array()) {
    field.kind = Kind::array;
    for (const toml::node& held : *array) add_child(field.key, field.full_key, held);
  } else if (const auto* string = node.as_string()) {
    field.kind = Kind::string;
    field.text = string->get();
    if (field.text.find('\0') != std::string::npos) field.refuse("holds a NUL character");
  } else if (const auto* integer = node.as_integer()) {
    field.kind = Kind::number;
    field.text = std::to_string(integer->get());
  } else if (const auto* real = node.as_floating_point()) {
    field.kind = Kind::number;
    field.text = fmt::format("{}", real->get());
  } else if (const auto* boolean = node.as_boolean()) {
    field.kind = Kind::boolean;
    field.text = boolean->get() ? "true" : "false";
  } else {
    field.kind = Kind::date;
  }
}

}  // namespace

ManifestField ManifestField::read(const std::filesystem::path& file) {
  const std::string text = read_manifest_text(file);
  ManifestField root{.file = std::make_shared<const std::string>(file.string())};
  try {
    fill_field(root, toml::parse(text));
  } catch (const toml::parse_error& error) {
    refuse_toml(file.string(), text, error);
  }
  return root;
}

const std::vector<ManifestField>& ManifestField::entries() const {
  if (kind != Kind::table) refuse_kind("a table");
  return children;
}

const std::string& ManifestField::string() const {
  if (kind != Kind::string) refuse_kind("a string in quotes");
  return text;
}

bool ManifestField::boolean() const {
  if (kind != Kind::boolean) refuse_kind("true or false");
  return text == "true";
}

const std::string& ManifestField::word() const {
  return kind == Kind::number || kind == Kind::boolean ? text : string();
}

std::vector<ManifestField> ManifestField::one_or_many() const {
  if (kind == Kind::array) return children;
  return {*this};
}

std::vector<ManifestField> ManifestField::all_of(const std::string& wanted) const {
  const ManifestField* found = find(wanted);
  return found == nullptr ? std::vector<ManifestField>() : found->one_or_many();
}

void ManifestField::allow_keys(const Strings& known) const {
  for (const ManifestField& entry : entries()) {
    if (std::ranges::find(known, entry.key) != known.end()) continue;
    entry.refuse(fmt::format("unknown key; did you mean \"{}\"? The keys here are {}",
                             nearest_names(entry.key, known).front(), join(known)));
  }
}

const ManifestField* ManifestField::find(const std::string& wanted) const {
  const auto found = std::ranges::find(entries(), wanted, &ManifestField::key);
  return found == children.end() ? nullptr : &*found;
}

const ManifestField& ManifestField::require(const std::string& wanted,
                                            const std::string& example) const {
  const ManifestField* found = find(wanted);
  if (found == nullptr) refuse(fmt::format("\"{}\" is missing; add {}", wanted, example));
  return *found;
}

void ManifestField::refuse(const std::string& cause) const {
  const std::string named = full_key.empty() ? cause : full_key + ": " + cause;
  throw ManifestError(fmt::format("{}:{}", *file, line), without_controls(named));
}

void ManifestField::refuse_kind(const std::string& expected) const {
  constexpr std::array names{"a table", "an array", "a string", "a number", "a boolean", "a date"};
  refuse(fmt::format("must be {}, not {}", expected, names.at(static_cast<std::size_t>(kind))));
}

}  // namespace paceline
