#include "formats/result_brief.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"

namespace paceline {
namespace {

std::string brief_number(double number) {
  return std::isfinite(number) ? fmt::to_string(number) : "null";
}

std::string brief_text(const std::string& text) {
  return dump_json(text);
}

class BriefObject {
 public:
  void encoded(std::string_view key, std::string_view json) {
    text_.append(text_.empty() ? "{\"" : ",\"").append(key).append("\":").append(json);
  }

  void text(std::string_view key, const std::string& value) {
    const auto is_plain = [](unsigned char letter) {
      return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    encoded(key, std::ranges::all_of(value, is_plain) ? '"' + value + '"' : dump_json(value));
  }

  void text_unless(std::string_view usual, std::string_view key, const std::string& value) {
    if (value != usual) text(key, value);
  }

  template <typename Item, typename Encode>
  void list(std::string_view key, const std::vector<Item>& items, Encode encode) {
    if (items.empty()) return;
    encoded(key, "");
    for (const Item& item : items) {
      text_.append(&item == items.data() ? "[" : ",").append(encode(item));
    }
    text_ += ']';
  }

  std::string json() && { return std::move(text_) + '}'; }

 private:
  std::string text_;
};

std::string brief_metric(const Metric& metric) {
  BriefObject object;
  object.text("name", metric.name);
  object.text("unit", metric.unit);
  object.text("better", to_string(metric.better));
  object.encoded("value", brief_number(metric.value));
  object.list("samples", metric.samples, brief_number);
  object.list("processes", metric.processes,
              [](std::int64_t count) { return fmt::to_string(count); });
  return std::move(object).json();
}

std::string brief_tolerance(const Tolerance& tolerance) {
  BriefObject object;
  object.text("array", tolerance.array);
  object.encoded("relative", brief_number(tolerance.relative));
  object.encoded("absolute", brief_number(tolerance.absolute));
  return std::move(object).json();
}

}  // namespace

std::string brief_json(const Result& result) {
  const CaseId& id = result.id;
  BriefObject object;
  object.text("benchmark", id.benchmark);
  if (!id.params.empty()) object.encoded("params", dump_json(params_to_json(id.params)));
  object.text("backend", id.backend);
  object.text_unless(portable_variant, "variant", id.variant);
  object.text_unless(local_machine, "machine", result.machine);
  object.text_unless("", "device", result.device);
  object.text("status", to_string(result.status));
  object.text_unless("", "message", result.message);
  if (result.bad_input) object.encoded("bad_input", "true");
  if (result.verified) object.encoded("verified", fmt::to_string(*result.verified));
  object.list("metrics", result.metrics, brief_metric);
  if (result.bytes) object.encoded("bytes", brief_number(*result.bytes));
  if (result.flops) object.encoded("flops", brief_number(*result.flops));
  if (result.footprint) object.encoded("footprint", brief_number(*result.footprint));
  if (result.ceiling) object.encoded("ceiling", dump_json(ceiling_to_json(result)));
  if (!result.facts.empty()) object.encoded("facts", dump_json(params_to_json(result.facts)));
  object.list("flags", result.flags, brief_text);
  if (result.steady) object.encoded("steady", fmt::to_string(*result.steady));
  if (result.is_open) object.encoded("open", "true");
  if (result.reference_loop > 0)
    object.encoded("reference_loop", brief_number(result.reference_loop));
  object.list("tolerances", result.tolerances, brief_tolerance);
  if (result.spoilings) object.encoded("spoilings", fmt::to_string(*result.spoilings));
  if (result.checked_calls) object.encoded("checked_calls", fmt::to_string(*result.checked_calls));
  object.list("checked_inputs", result.checked_inputs, brief_text);
  object.list("fixed_inputs", result.fixed_inputs, brief_text);
  if (result.batch != 0) object.encoded("batch", fmt::to_string(result.batch));
  object.text_unless("", "clock", result.clock);
  object.text_unless("", "command", result.command);
  object.text_unless("", "log", result.log);
  object.text_unless("", "node", result.node);
  return std::move(object).json();
}

}  // namespace paceline
