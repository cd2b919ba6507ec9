#include "suite/selector.hpp"

#include "suite/sweep.hpp"

namespace paceline {

bool Selector::selects(const std::string& benchmark) const {
  return name.empty() || (lower_case(benchmark) + "/").starts_with(name + "/");
}

Selector parse_selector(const std::string& text) {
  Selector selector;
  const std::size_t at = text.rfind('@');
  if (at != std::string::npos) {
    selector.column = parse_column(text.substr(at + 1));
    if (selector.column->variant.empty()) selector.column->variant = portable_variant;
  }

  Strings name_parts;
  Strings settings;
  for (const std::string& part : split(text.substr(0, at), '/')) {
    if (part.find('=') != std::string::npos) {
      settings.push_back(part);
    } else if (!settings.empty()) {
      settings.back() += "/" + part;  // a value that is a path
    } else if (!part.empty()) {
      name_parts.push_back(part);
    }
  }
  selector.name = lower_case(join(name_parts, "/"));
  if (selector.name == "all") selector.name.clear();
  selector.params = parse_axes(settings);
  return selector;
}

}  // namespace paceline
