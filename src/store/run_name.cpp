#include "store/run_name.hpp"

#include <algorithm>
#include <charconv>

#include "formats/scan.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace paceline {

void check_run_name(const std::string& name) {
  const auto refuse = [&](const char* reason) {
    throw UserError("cannot save a run as \"{}\": {}; choose a name such as baseline or v1.2", name,
                    reason);
  };
  if (std::ranges::any_of(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; })) {
    throw UserError("a run's name cannot hold a line break or another control character");
  }
  if (trim(name).empty()) refuse("the name is empty");
  if (name == last_run) refuse("that always means the last run");
  if (is_digits(name)) refuse("digits alone are a run's number");
  if (name.find('~') != std::string::npos) refuse("~ counts back in a name's history");
  if (name.starts_with('-')) refuse("it would be taken for an option");
}

std::optional<std::int64_t> run_number(const std::string& text) {
  std::int64_t number = 0;
  if (!is_digits(text)) return std::nullopt;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc{} ? std::optional(number) : std::nullopt;
}

std::optional<RunReference> RunReference::parse(const std::string& text) {
  const auto tilde = text.find('~');
  if (tilde == std::string::npos) return RunReference{text, 0};
  const auto back = run_number(text.substr(tilde + 1));
  if (!back) return std::nullopt;
  return RunReference{text.substr(0, tilde), *back};
}

std::string RunReference::text() const {
  return back == 0 ? name : fmt::format("{}~{}", name, back);
}

}  // namespace paceline
