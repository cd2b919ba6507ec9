#include "meters/nvidia_driver.hpp"

namespace paceline::detail {

std::optional<int> NvidiaDriver::find(const Uuid& uuid) const {
  auto* start = driver_.function<int(unsigned)>("cuInit");
  auto* uuid_of = driver_.function<int(Uuid*, int)>("cuDeviceGetUuid");
  if (start == nullptr || uuid_of == nullptr || start(0) != 0) return std::nullopt;
  Uuid other{};
  for (int gpu = 0; uuid_of(&other, gpu) == 0; ++gpu) {
    if (other == uuid) return gpu;
  }
  return std::nullopt;
}

long NvidiaDriver::fact(int gpu, Fact which) const {
  auto* get = driver_.function<int(int*, Fact, int)>("cuDeviceGetAttribute");
  int value = 0;
  return get != nullptr && get(&value, which, gpu) == 0 ? value : 0;
}

std::string NvidiaDriver::text(const char* function, int gpu) const {
  auto* get = driver_.function<int(char*, int, int)>(function);
  std::array<char, 256> letters{};
  if (get == nullptr || get(letters.data(), letters.size(), gpu) != 0) return "";
  return letters.data();
}

}  // namespace paceline::detail
