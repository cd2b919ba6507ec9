#include "formats/description_json.hpp"

#include "formats/json_fields.hpp"

namespace paceline {

// NOLINTNEXTLINE(misc-use-anonymous-namespace): the library finds it beside its type
static void from_json(const Json& json, NamedSize& size) {
  required_field(json, "name", size.name);
  required_field(json, "params", size.params);
}

// NOLINTNEXTLINE(misc-use-anonymous-namespace): the library finds it beside its type
static void from_json(const Json& json, BenchmarkInfo& info) {
  required_field(json, "name", info.name);
  optional_field(json, "about", info.about);
  optional_field(json, "params", info.params);
  optional_field(json, "sizes", info.sizes);
  optional_field(json, "aliases", info.aliases);
  optional_field(json, "alternatives", info.alternatives);
  optional_field(json, "backends", info.backends);
  info.own_name = info.name;
  optional_field(json, "own_name", info.own_name);
  optional_field(json, "fixed_params", info.fixed_params);

  const auto types = field_or<Values>(json, "types");
  if (!types.empty()) info.params[type_param] = types;

  // Parameters without defaults take them from the default size, or else from the first.
  const std::string default_size = field_or(json, "default_size");
  const auto chosen = std::ranges::find(info.sizes, default_size, &NamedSize::name);
  if (chosen != info.sizes.end()) {
    info.params.insert(chosen->params.begin(), chosen->params.end());
  } else if (!default_size.empty()) {
    throw UserError("{} has no size \"{}\" to be its default", info.name, default_size);
  }
  for (const NamedSize& size : info.sizes)
    info.params.insert(size.params.begin(), size.params.end());
}

Description description_from_json(const Json& json) {
  Description description;
  required_field(json, "backend", description.backend);
  optional_field(json, "variant", description.variant);
  optional_field(json, "has_kernels", description.has_kernels);
  required_field(json, "benchmarks", description.benchmarks);
  return description;
}

}  // namespace paceline
