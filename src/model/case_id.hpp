// What identifies a case: benchmark, parameters, back end and variant.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace paceline {

using Value = std::variant<std::int64_t, double, std::string>;
using Params = std::map<std::string, Value>;

inline constexpr const char* portable_variant = "portable";

// Cases of other tools' programs have their driver's name in place of a back end.
inline constexpr const char* native_driver = "native";
inline constexpr const char* gbench_driver = "gbench";
inline constexpr const char* command_driver = "command";

// Parameters that options add: `--threads` to `omp` cases, `--cache cold` to all.
inline constexpr const char* threads_param = "threads";
inline constexpr const char* cache_param = "cache";

std::string to_string(const Value& value);

// Empty if there is no such parameter.
std::string param_text(const Params& params, const std::string& name);

struct CaseId {
  std::string benchmark;
  Params params;
  std::string backend;  // for another tool's program, its driver: "gbench", "command"
  std::string variant = portable_variant;

  std::string row() const;     // stream/triad/n=1000/type=f64
  std::string column() const;  // omp:tuned, or omp for the portable variant
  std::string name() const;    // row@column

  bool operator==(const CaseId&) const = default;

  static void list_fields(auto& field) {
    field.required("benchmark", &CaseId::benchmark);
    field.optional("params", &CaseId::params);
    field.required("backend", &CaseId::backend);
    field.optional("variant", &CaseId::variant);
  }
};

}  // namespace paceline
