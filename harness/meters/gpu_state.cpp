#include "meters/gpu_state.hpp"

namespace paceline::detail {

JsonObject gpu_state(const NvidiaGpu& gpu, const std::optional<Energy>& energy) {
  JsonObject state;
  const auto add = [&](const char* key, std::optional<double> value) {
    if (value) state.number(key, *value);
  };
  if (const std::string driver = gpu.driver(); !driver.empty()) state.text("driver", driver);
  add("sm_clock", gpu.multiprocessor_hertz());
  add("memory_clock", gpu.memory_hertz());
  add("power", energy ? energy->watts : gpu.watts());
  if (energy) state.number("energy", energy->joules);
  return state;
}

}  // namespace paceline::detail
