// Applies --size and -p to a benchmark's own parameters.
#include <algorithm>
#include <set>

#include "model/error.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

const NamedSize* find_size(const BenchmarkInfo& benchmark, const std::string& name) {
  for (const NamedSize& size : benchmark.sizes) {
    if (lower_case(size.name) == lower_case(name)) return &size;
  }
  return nullptr;
}

Value as_type_name(const Value& value) {
  const std::map<std::string, std::string> synonyms{
      {"float", "f32"},     {"double", "f64"},    {"int", "i32"},
      {"int32", "i32"},     {"uint32", "u32"},    {"half", "f16"},
      {"bfloat16", "bf16"}, {"complex64", "c64"}, {"complex128", "c128"}};
  const std::string name = lower_case(to_string(value));
  return synonyms.contains(name) ? synonyms.at(name) : name;
}

Values types_within(const Values& wanted, const Values& own) {
  Values types;
  for (const Value& type : wanted) {
    const Value name = as_type_name(type);
    if (std::ranges::count(own, name) > 0 && std::ranges::count(types, name) == 0) {
      types.push_back(name);
    }
  }
  return types;
}

// A fraction is left to the benchmark: a default of 2 may be a size or a factor.
void check_kind(const std::string& name, const Values& wanted, const Values& defaults) {
  const auto is_text = [](const Value& value) {
    return std::holds_alternative<std::string>(value);
  };
  const auto text = std::ranges::find_if(wanted, is_text);
  if (text == wanted.end() || std::ranges::any_of(defaults, is_text)) return;
  throw UserError("{}={}: that is no number; write 1000, 4k, 16Mi, or a range such as 4..64:4",
                  name, to_string(*text));
}

std::string listed(const Strings& names) {
  Strings distinct;
  for (const std::string& name : names) {
    if (std::ranges::count(distinct, name) == 0) distinct.push_back(name);
  }
  return distinct.empty() ? "none" : join(distinct);
}

std::set<std::string> settable_names(const BenchmarkInfo& benchmark) {
  std::set<std::string> names;
  for (const auto& [name, values] : benchmark.params) names.insert(name);
  for (const auto& [alias, targets] : benchmark.aliases) names.insert(alias);
  for (const auto& [name, replaced] : benchmark.alternatives) names.insert(name);
  return names;
}

}  // namespace

bool has_size(const BenchmarkInfo& benchmark, const std::string& size) {
  return find_size(benchmark, size) != nullptr;
}

Axes chosen_axes(const BenchmarkInfo& benchmark, const ParamChoice& choice) {
  Axes axes = benchmark.params;
  if (const NamedSize* size = find_size(benchmark, choice.size)) {
    for (const auto& [name, values] : size->params) axes[name] = values;
  }
  for (const auto& [alias, names] : benchmark.aliases) {
    if (!choice.params.contains(alias)) continue;
    check_kind(alias, choice.params.at(alias), {});
    axes[alias] = choice.params.at(alias);
    for (const std::string& name : names) axes.erase(name);
  }
  for (const auto& [name, defaults] : benchmark.params) {
    if (!choice.params.contains(name)) continue;
    const Values& wanted = choice.params.at(name);
    if (name != type_param) check_kind(name, wanted, defaults);
    axes[name] = name == type_param ? types_within(wanted, defaults) : wanted;
  }
  for (const auto& [alternative, names] : benchmark.alternatives) {
    if (!choice.params.contains(alternative)) continue;
    axes[alternative] = choice.params.at(alternative);
    for (const std::string& name : names) axes.erase(name);
  }
  return axes;
}

std::vector<Params> expand_axes(const BenchmarkInfo& benchmark, const Axes& axes) {
  std::vector<Params> all = combinations(axes);
  for (const auto& [alias, names] : benchmark.aliases) {
    if (!axes.contains(alias)) continue;
    for (Params& params : all) {
      const Value value = params.extract(alias).mapped();
      for (const std::string& name : names) params.emplace(name, value);  // its own -p stands
    }
  }
  return all;
}

void check_choice(const std::vector<const BenchmarkInfo*>& benchmarks, const ParamChoice& choice,
                  const std::string& subject) {
  std::set<std::string> names;
  Strings sizes;
  Strings types;
  for (const BenchmarkInfo* benchmark : benchmarks) {
    names.merge(settable_names(*benchmark));
    for (const NamedSize& size : benchmark->sizes) sizes.push_back(lower_case(size.name));
    if (!benchmark->params.contains(type_param)) continue;
    for (const Value& type : benchmark->params.at(type_param)) types.push_back(to_string(type));
  }

  if (!choice.size.empty() && std::ranges::count(sizes, lower_case(choice.size)) == 0) {
    throw UserError("{}: no size \"{}\"; it has {}", subject, choice.size, listed(sizes));
  }
  for (const auto& [name, values] : choice.params) {
    if (!names.contains(name)) {
      throw UserError("{}: no parameter \"{}\"; it has {}", subject, name,
                      listed({names.begin(), names.end()}));
    }
    for (const Value& type : name == type_param ? values : Values{}) {
      if (std::ranges::count(types, to_string(as_type_name(type))) > 0) continue;
      throw UserError("{}: no type \"{}\"; it has {}", subject, to_string(type), listed(types));
    }
  }
}

}  // namespace paceline
