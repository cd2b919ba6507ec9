#include "model/case_id.hpp"

#include <fmt/format.h>

namespace paceline {

std::string to_string(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string param_text(const Params& params, const std::string& name) {
  const auto found = params.find(name);
  return found == params.end() ? "" : to_string(found->second);
}

std::string CaseId::row() const {
  std::string text = benchmark;
  for (const auto& [key, value] : params) text += fmt::format("/{}={}", key, to_string(value));
  return text;
}

std::string CaseId::column() const {
  return variant == portable_variant ? backend : backend + ":" + variant;
}

std::string CaseId::name() const {
  return row() + "@" + column();
}

}  // namespace paceline
