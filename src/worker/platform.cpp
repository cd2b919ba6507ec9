#include "worker/platform.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>

#include "core/host.hpp"
#include "drivers/driver.hpp"
#include "drivers/program_call.hpp"
#include "model/text.hpp"
#include "process/cores.hpp"
#include "process/descriptor.hpp"
#include "process/spawn.hpp"
#include "worker/gpu_watch.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_held_pages = 256;

Descriptor open_for_paging(const std::string& file) {
  return Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
}

void drop_pages(const std::string& file) {
  const Descriptor opened = open_for_paging(file);
  if (!opened.is_open()) return;
  fdatasync(opened.get());  // pages that are not yet on disk would stay
  posix_fadvise(opened.get(), 0, 0, POSIX_FADV_DONTNEED);
}

void load_pages(const std::string& file) {
  const Descriptor opened = open_for_paging(file);
  if (!opened.is_open()) return;
  std::array<char, 64 << 10> bytes{};
  while (read(opened.get(), bytes.data(), bytes.size()) > 0) {
  }
}

// Caches and branch predictors see physical addresses, so two copies of one program can differ in
// speed by 10% for as long as they stay in the page cache.
// Drops the files from the page cache, and reads them again in random order. It has no effect on
// pages that a process has mapped, or on a file system that lives in memory.
void move_to_new_pages(Strings files, std::mt19937_64& random) {
  for (const std::string& file : files) drop_pages(file);

  // The kernel hands out first what was freed last, so a random number of pages is taken meanwhile.
  const std::size_t bytes = (1 + random() % most_held_pages) * sysconf(_SC_PAGESIZE);
  void* held = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  std::ranges::shuffle(files, random);
  for (const std::string& file : files) load_pages(file);
  if (held != MAP_FAILED) munmap(held, bytes);
}

// Takes about a millisecond. The time grows as the clock slows, and doubles while the core's SMT
// sibling is busy, as with another guest on the same host. A reading is reused for 20 ms.
// Stored runs hold its time, so the work must stay as it is. Empty instructions wait for nothing
// but the core's issue slots, which its hardware threads share, and no compiler changes them.
double reference_loop_seconds() {
  static double seconds = 0;
  static Clock::time_point expiry;
  const Clock::time_point start = Clock::now();
  if (start < expiry) return seconds;
  for (int i = 0; i < 40'000; ++i) asm volatile(".rept 512\nnop\n.endr");
  seconds = seconds_since(start);
  expiry = after_seconds(0.02);
  return seconds;
}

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
