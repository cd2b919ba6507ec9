#include "formats/llvm_metrics.hpp"

#include <nlohmann/json.hpp>

#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/scan.hpp"

namespace paceline {

std::optional<double> llvm_number(const std::string& name, const Json& json) {
  if (json.is_number()) return json.get<double>();
  if (!json.is_string()) return std::nullopt;
  const auto number = finite_number(json.get_ref<const std::string&>());
  // Another metric would take its place as the main one, or the test would count as passed.
  if (!number && (llvm_metric(name, 0).better != Better::unknown || name.ends_with("_status"))) {
    throw FieldError(fmt::format("expected a number, found {:.40}", dump_json(json)), name);
  }
  return number;
}

Metric llvm_metric(const std::string& name, double value) {
  if (name == "exec_time" || name == "execution_time") return metric_in("s", value);
  if (name == "compile_time" || name == "link_time" || name == "elapsed") {
    return metric_in("s", value, name);
  }
  const bool is_size =
      name == "size" || name.starts_with("size.") || name == "code_size" || name == "mem_bytes";
  if (is_size) return {name, "B", Better::lower, value};
  return {name, "", name == "score" ? Better::higher : Better::unknown, value};
}

void settle_llvm_result(Result& result) {
  put_first(result, "score");
  put_first(result, "time");
  if (result.status == Status::ok && result.metrics.empty()) {
    result.status = Status::skipped;
    result.message = "the file has no measurement for it";
  }
  settle(result);
}

}  // namespace paceline
