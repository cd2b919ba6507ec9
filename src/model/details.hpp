// What paceline's harness tells of a case besides its times: its errors, its kernels and its GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/text.hpp"

namespace paceline {

// Of a floating output on the declared inputs. Each figure is divided by the rms of the expected
// values.
struct OutputError {
  std::string array;
  double largest = 0;
  double rms = 0;
  double rounding = 0;  // the usual rms error of rounding to the array's type

  static void list_fields(auto& field) {
    field.required("array", &OutputError::array);
    field.required("largest", &OutputError::largest);
    field.required("rms", &OutputError::rms);
    field.required("rounding", &OutputError::rounding);
  }
};

// Such as 2.9e-04, or 0.
std::string error_text(double error);

// The types that the check allows the kernel to compute in.
struct AllowedPrecision {
  std::string inputs;
  std::string accumulator;

  static void list_fields(auto& field) {
    field.sparse("inputs", &AllowedPrecision::inputs);
    field.sparse("accumulator", &AllowedPrecision::accumulator);
  }
};

struct KernelUse {
  std::string name;                          // the user's text, of any length
  std::optional<std::int64_t> launches;      // in a call
  std::optional<std::int64_t> threads;       // of a block
  std::optional<std::int64_t> registers;     // of a thread
  std::optional<std::int64_t> local_bytes;   // of a thread: spills and stack
  std::optional<std::int64_t> shared_bytes;  // of a block
  std::optional<double> occupancy;           // theoretical, from 0 to 1

  static void list_fields(auto& field) {
    field.required("name", &KernelUse::name);
    field.sparse("launches", &KernelUse::launches);
    field.sparse("threads", &KernelUse::threads);
    field.sparse("registers", &KernelUse::registers);
    field.sparse("local_bytes", &KernelUse::local_bytes);
    field.sparse("shared_bytes", &KernelUse::shared_bytes);
    field.sparse("occupancy", &KernelUse::occupancy);
  }
};

// While the case was sampled.
struct GpuReadings {
  std::string driver;
  std::optional<double> sm_clock;      // Hz
  std::optional<double> memory_clock;  // Hz
  std::optional<double> power;         // W
  std::optional<double> energy;        // J a call

  static void list_fields(auto& field) {
    field.sparse("driver", &GpuReadings::driver);
    field.sparse("sm_clock", &GpuReadings::sm_clock);
    field.sparse("memory_clock", &GpuReadings::memory_clock);
    field.sparse("power", &GpuReadings::power);
    field.sparse("energy", &GpuReadings::energy);
  }
};

struct Details {
  std::vector<OutputError> errors;
  std::optional<AllowedPrecision> precision;
  Strings arithmetic;       // the types whose peak may bound the case, slowest first
  double launch_floor = 0;  // seconds that a call of empty kernels would take; 0 if unknown
  std::string level;        // where a GPU's timed calls find their data: L2 or memory
  std::vector<KernelUse> kernels;
  std::optional<GpuReadings> gpu;

  bool empty() const;

  // The values that `later` has replace these.
  void update_gpu(const std::optional<GpuReadings>& later);

  static void list_fields(auto& field) {
    field.sparse("errors", &Details::errors);
    field.sparse("precision", &Details::precision);
    field.sparse("arithmetic", &Details::arithmetic);
    field.sparse("launch_floor", &Details::launch_floor);
    field.sparse("level", &Details::level);
    field.sparse("kernels", &Details::kernels);
    field.sparse("gpu", &Details::gpu);
  }
};

}  // namespace paceline
