// OpenMP's threads, pinned, each with its share of every array on its own memory node.
#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <thread>

#include "core/host_device.hpp"
#include "core/registry.hpp"
#include "core/used_threads.hpp"

namespace paceline::detail {
namespace {

// The number that the runtime really gives, which its own limits may lower.
int start_threads(int wanted) {
  if (wanted == 0 && std::getenv("OMP_NUM_THREADS") == nullptr) {
    // With the user's binding, the runtime has already narrowed this thread to one place.
    wanted = omp_get_proc_bind() == omp_proc_bind_false ? host::usable_threads() : 0;
  }
  if (wanted > 0) omp_set_num_threads(wanted);
  omp_set_dynamic(0);

  // The user's binding stands. Existing code is left alone: threads that it starts by itself would
  // inherit a single processor.
  const bool pin = std::getenv("OMP_PROC_BIND") == nullptr &&
                   omp_get_proc_bind() == omp_proc_bind_false && registry().has_kernels;
  const std::vector<int>& processors = host::processors();
  int started = 0;
#pragma omp parallel reduction(+ : started)
  {
    if (pin) host::run_on({processors[omp_get_thread_num() % processors.size()]});
    started += 1;
  }
  return started;
}

void meet(int threads) {
#pragma omp parallel num_threads(threads)
  {
#pragma omp barrier
  }
}

class OmpDevice : public HostDevice {
 public:
  using HostDevice::HostDevice;

  // Each thread restores its own share, which leaves it in that thread's cache.
  void copy(void* target, void* source, std::size_t bytes) override {
    in_shares(static_cast<long>(bytes), [&](Share share) {
      std::memcpy(static_cast<char*>(target) + share.begin,
                  static_cast<char*>(source) + share.begin, share.end - share.begin);
    });
  }

  void read_through(void* floats, long count, void* result) override {
    with_threads([&] { HostDevice::read_through(floats, count, result); });
  }

  void dismiss_threads() override {
    if (!is_dismissed_) omp_pause_resource_all(omp_pause_soft);
    is_dismissed_ = true;
  }

  void recall_threads() override {
    if (is_dismissed_) start_threads(facts_.threads);
    is_dismissed_ = false;
  }

  bool has_dismissed_threads() const override { return is_dismissed_; }

  // With more threads than processors, libgomp hardly spins, whatever OMP_WAIT_POLICY says. So a
  // second team makes up that number for a moment. Dismissing would lose threadprivate values.
  void rest_threads() override {
    if (is_dismissed_ || facts_.threads == 1) return;
    const int processors =
        std::max(omp_get_num_procs(), static_cast<int>(host::processors().size()));
    std::promise<void> crowded;
    std::promise<void> rested;
    std::thread crowd([&] {
      meet(std::max(processors - facts_.threads, 0) + 2);
      crowded.set_value();
      rested.get_future().wait();
    });
    crowded.get_future().wait();
    meet(facts_.threads);
    wait_until_other_threads_sleep();
    rested.set_value();
    crowd.join();
  }

 protected:
  void over_words(long count, FunctionRef<long, long> work) override {
    if (is_dismissed_ || count < 512) {
      HostDevice::over_words(count, work);
      return;
    }
    in_shares(8 * count, [&](Share share) { work(share.begin / 8, share.end / 8); });
  }

  void first_touch(char* memory, long bytes) override {
    in_shares(bytes, [&](Share share) {
      HostDevice::first_touch(memory + share.begin, share.end - share.begin);
    });
  }

 private:
  // Dismissed threads come back, pinned as before, for one job.
  template <typename Job>
  void with_threads(Job job) {
    const bool was_dismissed = is_dismissed_;
    recall_threads();
    job();
    if (was_dismissed) dismiss_threads();
  }

  template <typename Work>
  void in_shares(long bytes, Work work) {
    with_threads([&] {
#pragma omp parallel
      work(share_of(bytes, omp_get_thread_num(), omp_get_num_threads(), 64));
    });
  }

  bool is_dismissed_ = false;
};

}  // namespace

const char* const backend_name = "omp";

std::unique_ptr<Device> open_device(const DeviceChoice& choice) {
  return std::make_unique<OmpDevice>(start_threads(choice.threads));
}

}  // namespace paceline::detail
