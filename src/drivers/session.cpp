#include "drivers/session.hpp"

#include <algorithm>
#include <array>

#include "kinds/command/driver/driver.hpp"
#include "kinds/cpp/driver/driver.hpp"
#include "kinds/futhark/driver/driver.hpp"
#include "kinds/gbench/driver/driver.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

struct DriverRow {
  std::string_view name;
  std::unique_ptr<Session> (*start)(const Program&, double timeout);
};

constexpr std::array driver_table{
    DriverRow{native_driver, start_native_session},
    DriverRow{gbench_driver, start_gbench_session},
    DriverRow{futhark_driver, start_futhark_session},
    DriverRow{command_driver, start_command_session},
};

}  // namespace

std::unique_ptr<Session> start_session(const Program& program, double timeout) {
  const auto* row = std::ranges::find(driver_table, program.driver, &DriverRow::name);
  if (row == driver_table.end()) throw UserError("there is no driver \"{}\"", program.driver);
  return row->start(program, timeout);
}

void pool_samples(std::vector<Metric>& metrics, const std::vector<Metric>& more) {
  for (const Metric& metric : more) {
    const auto known = std::ranges::find(metrics, metric.name, &Metric::name);
    if (known == metrics.end()) {
      metrics.push_back(metric);
    } else {
      known->samples.insert(known->samples.end(), metric.samples.begin(), metric.samples.end());
    }
  }
}

}  // namespace paceline
