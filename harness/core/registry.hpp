// What the program's source files have registered: benchmarks, kernels and replacements.
#pragma once

#include <deque>
#include <string>
#include <typeinfo>
#include <vector>

#include "core/channel.hpp"
#include "paceline/backend_support.hpp"
#include "paceline/benchmark.hpp"

namespace paceline::detail {

struct Replacement {
  std::string kernel;
  const std::type_info* signature;
  AnyFunction function;
};

struct Registry {
  std::deque<Definition> benchmarks;  // handles point into it
  std::vector<KernelText> helpers;
  std::vector<StructText> structs;
  std::vector<Replacement> replacements;
  std::string variant = "portable";
  bool has_kernels = false;
};

Registry& registry();

const Instance& find_instance(const std::string& benchmark, const std::string& type);

JsonObject describe_program();

}  // namespace paceline::detail
