#include "model/details.hpp"

#include <fmt/format.h>

namespace paceline {

std::string error_text(double error) {
  return error == 0 ? "0" : fmt::format("{:.1e}", error);
}

bool Details::empty() const {
  return errors.empty() && !precision && arithmetic.empty() && !(launch_floor > 0) &&
         level.empty() && kernels.empty() && !gpu;
}

void Details::update_gpu(const std::optional<GpuReadings>& later) {
  if (!later) return;
  GpuReadings& known = gpu ? *gpu : gpu.emplace();
  if (!later->driver.empty()) known.driver = later->driver;
  for (const auto figure : {&GpuReadings::sm_clock, &GpuReadings::memory_clock, &GpuReadings::power,
                            &GpuReadings::energy}) {
    if (*later.*figure) known.*figure = *later.*figure;
  }
}

}  // namespace paceline
