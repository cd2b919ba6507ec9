#include "core/registry.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "core/device.hpp"

namespace paceline {

std::string Value::shortest_text(double value) {
  if (value == std::floor(value) && std::abs(value) < 0x1p53) {
    return std::to_string(static_cast<long>(value));  // 1e6 is a whole number
  }
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

Benchmark::Benchmark(const char* name, std::initializer_list<detail::Instance> instances)
    : definition_(&detail::registry().benchmarks.emplace_back()) {
  definition_->name = name;
  definition_->instances = instances;
}

Benchmark Benchmark::param(const char* name, std::initializer_list<Value> values) const {
  definition_->params.emplace_back(name, values);
  return *this;
}

Benchmark Benchmark::param(const char* name, const Value& value) const {
  return param(name, {value});
}

Benchmark Benchmark::size(const char* name, std::initializer_list<Axis> axes) const {
  definition_->sizes.push_back({name, axes});
  return *this;
}

Benchmark Benchmark::default_size(const char* name) const {
  definition_->default_size = name;
  return *this;
}

Benchmark Benchmark::alias(const char* name, std::initializer_list<const char*> params) const {
  definition_->aliases.push_back({name, {params.begin(), params.end()}});
  return *this;
}

Benchmark Benchmark::alternative(const char* name,
                                 std::initializer_list<const char*> params) const {
  definition_->alternatives.push_back({name, {params.begin(), params.end()}});
  return *this;
}

Benchmark Benchmark::name(const char* name) const {
  definition_->name = name;
  return *this;
}

Benchmark Benchmark::about(const char* text) const {
  definition_->about = text;
  return *this;
}

Benchmark Benchmark::backends(std::initializer_list<const char*> names) const {
  definition_->backends.assign(names.begin(), names.end());
  return *this;
}

namespace detail {
namespace {

std::string describe_axes(const std::vector<Axis>& axes) {
  JsonObject described;
  for (const Axis& axis : axes) {
    Strings values;
    for (const Value& value : axis.values) {
      values.push_back(value.is_text ? json_text(value.text) : value.text);
    }
    described.encoded(axis.name, json_array(values));
  }
  return described.json();
}

std::string describe_aliases(const std::vector<Alias>& aliases) {
  JsonObject described;
  for (const Alias& alias : aliases) described.encoded(alias.name, json_strings(alias.params));
  return described.json();
}

std::string describe_benchmark(const Definition& benchmark) {
  Strings types;
  for (const Instance& instance : benchmark.instances) {
    if (!instance.type.empty()) types.push_back(instance.type);
  }
  Strings sizes;
  for (const NamedSize& size : benchmark.sizes) {
    sizes.push_back(
        JsonObject().text("name", size.name).encoded("params", describe_axes(size.axes)).json());
  }
  return JsonObject()
      .text("name", benchmark.name)
      .text("about", benchmark.about)
      .encoded("types", json_strings(types))
      .encoded("params", describe_axes(benchmark.params))
      .encoded("sizes", json_array(sizes))
      .text("default_size", benchmark.default_size)
      .encoded("aliases", describe_aliases(benchmark.aliases))
      .encoded("alternatives", describe_aliases(benchmark.alternatives))
      .encoded("backends", json_strings(benchmark.backends))
      .json();
}

}  // namespace

Registry& registry() {
  static Registry registered;
  return registered;
}

bool note_kernel() {
  return registry().has_kernels = true;
}

bool add_helper(const KernelText& helper) {
  registry().helpers.push_back(helper);
  return true;
}

bool add_struct(const StructText& text) {
  registry().structs.push_back(text);
  return true;
}

void add_replacement(const char* variant, const char* kernel, const std::type_info& signature,
                     AnyFunction function) {
  registry().variant = variant;
  registry().replacements.push_back({kernel, &signature, function});
}

AnyFunction find_replacement(const char* kernel, const std::type_info& signature) {
  for (const Replacement& each : registry().replacements) {
    if (each.kernel == kernel && *each.signature == signature) return each.function;
  }
  return nullptr;
}

const Instance& find_instance(const std::string& benchmark, const std::string& type) {
  for (const Definition& definition : registry().benchmarks) {
    if (definition.name != benchmark) continue;
    for (const Instance& instance : definition.instances) {
      if (instance.type.empty() || instance.type == type) return instance;
    }
  }
  throw std::runtime_error("this build has no benchmark \"" + benchmark + "\" of type " + type);
}

JsonObject describe_program() {
  Strings benchmarks;
  for (const Definition& each : registry().benchmarks) {
    benchmarks.push_back(describe_benchmark(each));
  }
  return JsonObject()
      .text("backend", backend_name)
      .text("variant", registry().variant)
      .flag("has_kernels", registry().has_kernels)
      .encoded("benchmarks", json_array(benchmarks));
}

}  // namespace detail
}  // namespace paceline
