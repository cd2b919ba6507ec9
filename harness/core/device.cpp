#include "core/device.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "core/device_choice.hpp"
#include "core/host.hpp"
#include "paceline/variant.hpp"

namespace paceline {
namespace detail {

Device& device(const DeviceChoice& choice) {
  // Never destroyed: by then, the GPU's runtime may have shut down.
  static Device* const opened = open_device(choice).release();
  return *opened;
}

// Matrix units double their rate for each halving of the type's width.
double Device::peak_flops_of(std::string_view type) const {
  if (type == "f64" || type == "f32") return facts_.peak_flops;
  double of_half = 2;
  if (type == "f16" || type == "bf16") of_half = 1;
  if (type == "tf32") of_half = 0.5;
  return std::max(facts_.peak_flops, of_half * facts_.peak_half_flops);
}

std::function<void()> Device::empty_call(void* word, long launches, bool /*is_graph*/) {
  return [this, word, launches] {
    for (long made = 0; made < launches; ++made) fill_words(word, 1, 0);
  };
}

const NvidiaGpu* Device::nvidia_gpu() {
  if (facts_.nvidia_address.empty()) return nullptr;
  if (!nvidia_gpu_) nvidia_gpu_.emplace(facts_.nvidia_address);
  return &*nvidia_gpu_;
}

bool Device::is_throttled() {
  const NvidiaGpu* gpu = nvidia_gpu();
  return gpu != nullptr && gpu->is_throttled();
}

std::size_t choose_device(const std::vector<std::string>& names, const std::string& wanted) {
  if (wanted.empty()) return 0;
  // A small number is an index; a larger one is a model, such as 4090.
  const bool is_index =
      wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
  std::string known;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool named = is_index ? wanted == std::to_string(i)
                                : strcasestr(names[i].c_str(), wanted.c_str()) != nullptr;
    if (named) return i;
    known += (i == 0 ? "" : "; ") + std::to_string(i) + ": " + names[i];
  }
  throw std::runtime_error("no device matches --device " + wanted + " (" + known + ")");
}

}  // namespace detail

int threads() {
  return detail::device().facts().threads;
}

void dismiss_threads() {
  detail::device().dismiss_threads();
}

long cache_bytes() {
  return detail::device().facts().cache_bytes;
}

long cache_bytes_at(int level) {
  return detail::device().level_bytes(level);
}

bool is_on_cpu() {
  return detail::device().facts().is_cpu;
}

double free_device_bytes() {
  const double on_device = detail::device().free_bytes();
  const bool shares = detail::device().facts().uses_host_memory;
  return shares ? std::min(on_device, host::available_bytes()) : on_device;
}

}  // namespace paceline
