// What the cases of a probe say about each piece of hardware, and the ceilings that follow.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"

namespace paceline {

inline constexpr const char* probe_name = "probe";  // of the suite, and of its stored runs

enum class Quantity { bandwidth, latency, arithmetic, transfer, launch };

struct Reading {
  Quantity quantity = Quantity::bandwidth;
  std::string name;  // L2, f64, f16 matrix, upload pinned, batched
  double value = 0;  // bytes or flops a second; seconds for a latency or a launch
  const Result* result = nullptr;

  bool is_time() const { return quantity == Quantity::latency || quantity == Quantity::launch; }

  // Zero where the case did not record it.
  double fact(const std::string& key) const;
};

// For each machine, device, back end, quantity and name, the best verified case. It points into the
// run, and is empty if that has no case of the probe suite.
std::vector<Reading> probe_readings(const Run& run);

// The parts of a result's `device`. Stored runs and earlier harnesses have it as text alone, such
// as "NVIDIA H100 (GPU, ...)" or "AMD EPYC, 8 threads". Nothing else takes that text apart.
struct DeviceName {
  explicit DeviceName(const std::string& text);

  std::string hardware;  // one for a GPU under any API; one for each thread count of a CPU
  std::string model;     // without the API or the threads
  bool is_cpu = false;
  bool is_accelerator = false;     // by OpenCL's or SYCL's word: no GPU and no CPU
  bool is_cpu_behind_api = false;  // OpenCL, SYCL or offload, whose runtime chooses the threads
};

// The hardware, with " on MACHINE" for another machine's.
std::string hardware_and_machine_of(const Result& result);

// The highest rates that probes have measured on one machine, and which of them apply to a case.
class Ceilings {
 public:
  Ceilings() = default;

  // Takes from `probes` what they measured under this label, on the same processor and cores.
  Ceilings(const std::vector<Run>& probes, const std::string& label, const Machine& machine);

  // Empty if the case's device was not probed, or its time holds more than the device's work.
  std::optional<Ceiling> of(const Result& result) const;

 private:
  struct Level {
    double capacity = 0;
    double bytes_per_second = 0;  // 0 if every reading was flagged; no other level stands in
  };
  struct Hardware {
    std::map<std::string, Level> levels;  // L1 sorts first, and memory last
    std::map<std::string, double> peaks;  // by type

    std::string level_of(const Result& result) const;
    // Whether a level or a type that was not probed could be what bounds the case.
    bool may_lack_the_bound(const Result& result, const Ceiling& ceiling,
                            const std::string& type) const;
  };

  void take(const Reading& reading);

  std::map<std::string, Hardware> hardware_;
  std::string whole_cpu_;  // the hardware of `omp` with its default threads
};

}  // namespace paceline
