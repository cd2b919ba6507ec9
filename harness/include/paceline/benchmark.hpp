// Registers a function as a benchmark, with its types, parameters and named sizes.
#pragma once

#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

#include "paceline/element.hpp"
#include "paceline/variant.hpp"

namespace paceline {

class Case;

// A parameter's value: a whole number, another number, or text.
struct Value {
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Value(Number value)
      : text(std::is_integral_v<Number> ? std::to_string(static_cast<long>(value))
                                        : shortest_text(static_cast<double>(value))) {}
  Value(const char* value) : text(value), is_text(true) {}

  static std::string shortest_text(double value);

  std::string text;
  bool is_text = false;
};

// A parameter with the value, or the values, that it takes.
struct Axis {
  Axis(const char* name, const Value& value) : name(name), values{value} {}
  Axis(const char* name, std::initializer_list<Value> values) : name(name), values(values) {}

  std::string name;
  std::vector<Value> values;
};

namespace detail {

struct Instance {
  std::string type;  // "f32"; empty for a function that is no template
  void (*function)(Case&);
};

struct NamedSize {
  std::string name;
  std::vector<Axis> axes;
};

struct Alias {
  std::string name;
  std::vector<std::string> params;
};

struct Definition {
  std::string name;
  std::string about;
  std::vector<Instance> instances;
  std::vector<Axis> params;
  std::vector<NamedSize> sizes;
  std::string default_size;
  std::vector<Alias> aliases;
  std::vector<Alias> alternatives;
  std::vector<std::string> backends;
};

}  // namespace detail

class Benchmark {
 public:
  Benchmark(const char* name, std::initializer_list<detail::Instance> instances);

  // A parameter and its default values. Cases are all combinations.
  Benchmark param(const char* name, std::initializer_list<Value> values) const;
  Benchmark param(const char* name, const Value& value) const;

  // Values that go together, chosen with --size.
  Benchmark size(const char* name, std::initializer_list<Axis> axes) const;

  // The size that gives parameters without defaults their values. Otherwise it is the first.
  Benchmark default_size(const char* name) const;

  // `-p name=N` sets all of `params` to N.
  Benchmark alias(const char* name, std::initializer_list<const char*> params) const;

  // A parameter without a default, such as a file. A case that is given it has none of `params`.
  Benchmark alternative(const char* name, std::initializer_list<const char*> params) const;

  // In place of the function's name.
  Benchmark name(const char* name) const;

  // One line for `paceline list`.
  Benchmark about(const char* text) const;

  // For a benchmark that means something on these back ends only.
  Benchmark backends(std::initializer_list<const char*> names) const;

 private:
  detail::Definition* definition_;
};

namespace detail {

template <typename Call, typename T>
void call_instance(Case& c) {
  Call{}(c, T{});
}

template <typename... Types, typename Call>
Benchmark define(const char* name, Call /*call*/) {
  if constexpr (sizeof...(Types) == 0) {
    return Benchmark(name, {{"", call_instance<Call, int>}});
  } else {
    return Benchmark(name, {{element_type<Types>().name, call_instance<Call, Types>}...});
  }
}

}  // namespace detail
}  // namespace paceline

// PACELINE_BENCHMARK(function) or PACELINE_BENCHMARK(function_template, float, double).
#define PACELINE_BENCHMARK(function, ...)                                                       \
  [[maybe_unused]] static const auto PACELINE_JOIN(paceline_benchmark_, __COUNTER__) =          \
      ::paceline::detail::define<__VA_ARGS__>(                                                  \
          #function, [](::paceline::Case& paceline_case, [[maybe_unused]] auto paceline_type) { \
            function __VA_OPT__(<decltype(paceline_type)>)(paceline_case);                      \
          })
