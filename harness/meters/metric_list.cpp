#include "meters/metric_list.hpp"

#include <string_view>

#include "core/channel.hpp"

namespace paceline::detail {

void MetricList::add(const Reading& reading) {
  for (Samples& metric : metrics_) {
    if (std::string_view(metric.first.name) != reading.name) continue;
    metric.values.push_back(reading.value);
    return;
  }
  metrics_.push_back({reading, {reading.value}});
}

std::string MetricList::json() const {
  Strings encoded;
  for (const auto& [first, values] : metrics_) {
    JsonObject metric;
    metric.text("name", first.name).text("unit", first.unit);
    metric.text("better", first.better == Better::lower ? "lower" : "higher");
    encoded.push_back(metric.encoded("samples", json_numbers(values)).json());
  }
  return json_array(encoded);
}

}  // namespace paceline::detail
