#include "worker/platform.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include "core/host.hpp"
#include "drivers/driver.hpp"
#include "drivers/program_call.hpp"
#include "process/cores.hpp"
#include "process/page_cache.hpp"
#include "process/reference_loop.hpp"
#include "process/spawn.hpp"
#include "worker/watched_session.hpp"

namespace paceline {
namespace {

// No other variable is recorded, since any may hold a secret.
Settings performance_settings() {
  Settings settings;
  for (const char* name :
       {"CUDA_LAUNCH_BLOCKING", "CUDA_VISIBLE_DEVICES", "GLIBC_TUNABLES", "GOMP_CPU_AFFINITY",
        "OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND", "OMP_SCHEDULE", "OMP_WAIT_POLICY",
        "ONEAPI_DEVICE_SELECTOR", "OPENBLAS_NUM_THREADS", "ZE_AFFINITY_MASK"}) {
    if (const char* value = std::getenv(name)) settings[name] = value;
  }
  return settings;
}

}  // namespace

Platform real_platform(const Plan& plan) {
  const auto gpus = std::make_shared<GpuWatchState>();
  return {
      [gpus, start_session = sessions_for(plan)](const Program& program) {
        if (!driver_of(program).runs_any_command) end_prepared();
        return with_gpu_watch(start_session(program), program, gpus);
      },
      // Pauses for a look at the GPU take no samples away.
      [start = Clock::now(), gpus] { return seconds_since(start) - gpus->monitor.spent_seconds(); },
      keep_to_one_core,
      [random = std::mt19937_64(~plan.order_seed)](const Strings& files) mutable {
        move_to_new_pages(files, random);
      },
      set_real_alarm, reference_loop_seconds};
}

Machine this_machine() {
  utsname system{};
  uname(&system);
  return {.hostname = system.nodename,
          .os = std::string(system.sysname) + " " + system.release,
          .architecture = system.machine,
          .cpu = host::cpu_name(),
          .cores = host::usable_threads(),
          .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
          .environment = performance_settings()};
}

}  // namespace paceline
