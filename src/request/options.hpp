// The one table of the options in a Request: for flags, for storing, for the sides of a comparison
// and for --resume.
#pragma once

#include <span>
#include <variant>
#include "formats/json.hpp"
#include "request/flags.hpp"
#include "request/request.hpp"

namespace paceline {

// Commands take whole sets, or single options by their keys.
enum class OptionSet { none, cases, toolchain, revision, measuring, checking, commands, remote };

struct Option {
  // The type says how a value is read: `double` is a time, and `Settings` takes NAME=VALUE.
  using Field =
      std::variant<std::string*, Strings*, Settings*, bool*, int*, std::uint64_t*, double*>;
  enum class OnResume { must_agree, replaced_if_typed, replaced };

  const char* key;                     // in a stored request
  Field (*field)(Request&) = nullptr;  // none: it is the benchmark's, among the `harness_options`
  OptionSet set = OptionSet::none;
  const char* flag = nullptr;  // as Flags takes it
  std::string help;
  const char* side_key = nullptr;    // for --base and --new. In "env.NAME", NAME is the user's
  const char* applies_to = nullptr;  // with this, it is refused where it would have no effect
  bool adds_up = false;              // its words join those that were given before
  Strings choices;
  OnResume on_resume = OnResume::must_agree;

  // As messages, and Kind::settings_reaching, name it.
  std::string setting() const { return side_key != nullptr ? side_key : key; }
  bool is_set_in(const Request& request) const;
};

std::span<const Option> all_options();

void add_options(Flags& flags, Request& request, std::initializer_list<OptionSet> sets);
// `help` is in place of the table's.
void add_option(Flags& flags, Request& request, std::string_view key, const std::string& help = "");

// NAME=VALUE each, split at the first `=`. `option` is for the message.
Settings parse_settings(const Strings& texts, const std::string& option);

// --margin, as a fraction.
double parse_margin(const std::string& text);

// A key that the JSON lacks keeps its default.
void to_json(Json& json, const Request& request);
void from_json(const Json& json, Request& request);

// Only the options that a resumption must agree in.
Json request_identity(const Request& request);

// Gives a stored request the other options of its resumption.
void take_resumed_options(const Request& given, Request& stored);

}  // namespace paceline
