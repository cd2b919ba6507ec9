// Traces what an NVIDIA GPU does, through CUPTI.
#pragma once

#include <optional>
#include <vector>

#include "core/library.hpp"
#include "meters/activity.hpp"
#include "paceline/function_ref.hpp"

namespace paceline::detail {

class Cupti {
 public:
  // It gets the mangled name and the driver's handle of each kernel that is launched by itself, and
  // not by a graph.
  using OnLaunch = FunctionRef<const char*, void*>;

  // CUPTI is an optional part of the toolkit, so it is loaded at run time.
  explicit Cupti(int major_version);

  // Runs `work`, which must wait for the device. Kernels have their mangled names. There is no
  // trace if CUPTI is missing, refuses the device, or serves another tool.
  std::optional<std::vector<Activity>> trace(FunctionRef<> work, OnLaunch on_launch) const;
  std::optional<std::vector<Activity>> trace(FunctionRef<> work) const;

 private:
  Library library_;
};

}  // namespace paceline::detail
