// Filling and digesting memory on a device, as portable kernels, so that checking a call needs no
// transfer of its arrays.
#pragma once

#include "core/device.hpp"
#include "paceline/kernel.hpp"

namespace paceline::detail {

// Unlike PACELINE_KERNEL, it does not count as a kernel of the benchmark.
#define PACELINE_OWN_KERNEL(Result, Name, parameters, ...) \
  PACELINE_KERNEL_TYPE(Result, Name, parameters, #parameters, #__VA_ARGS__, __VA_ARGS__)

PACELINE_OWN_KERNEL(void, FillWords, (long i, real word, real* words), { words[i] = word; });

PACELINE_OWN_KERNEL(real, DigestWords, (long i, const real* words), {
  real mixed = words[i] + (real)i * 0x9e3779b97f4a7c15UL;
  mixed = (mixed ^ (mixed >> 32)) * 0xbf58476d1ce4e5b9UL;
  return mixed ^ (mixed >> 29);
});

#undef PACELINE_OWN_KERNEL

class DeviceWithWordKernels : public Device {
 public:
  void fill_words(void* words, long count, std::uint64_t word) override {
    backend::launch<FillWords<std::uint64_t>, 1>({1, 1, count}, word,
                                                 static_cast<std::uint64_t*>(words));
  }

  std::uint64_t digest_words(void* words, long count) override {
    std::uint64_t digest = 0;
    if (digest_ == nullptr) digest_ = allocate(sizeof digest);
    backend::sum<DigestWords<std::uint64_t>>(count, static_cast<std::uint64_t*>(digest_),
                                             static_cast<const std::uint64_t*>(words));
    download(&digest, digest_, 0, sizeof digest);
    return digest;
  }

 private:
  void* digest_ = nullptr;  // it lives as long as the process
};

}  // namespace paceline::detail
