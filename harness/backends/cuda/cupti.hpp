// Traces what the GPU does, through CUPTI.
//
// CUPTI is an optional part of the toolkit, so it is loaded at run time, and the fields that are
// read here are declared here. Its records grow only at their ends.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "core/library.hpp"
#include "meters/activity.hpp"
#include "paceline/function_ref.hpp"

namespace paceline::detail {

class Cupti {
 public:
  // `on_launch` gets the mangled name and the driver's handle of each kernel that is launched by
  // itself, and not by a graph.
  using OnLaunch = FunctionRef<const char*, void*>;

  explicit Cupti(int major_version) : library_(load(major_version)) {}

  // Runs `work`, which must wait for the device. Kernels have their mangled names. There is no
  // trace if CUPTI is missing, refuses the device, or serves another tool.
  std::optional<std::vector<Activity>> trace(FunctionRef<> work, OnLaunch on_launch) const {
    std::optional<Session> session(std::in_place, *this, on_launch);
    const bool has_started = session->start();
    work();
    session.reset();
    const std::scoped_lock lock(inbox().mutex);
    std::vector<Activity> activities = std::exchange(inbox().activities, {});
    if (!has_started) return std::nullopt;
    return activities;
  }

 private:
  enum Kind { copy_kind = 1, fill_kind = 2, kernel_kind = 10 };

  struct KernelRecord {
    std::uint32_t kind;
    std::uint16_t cache_settings, registers;
    std::uint32_t partitioning[2];
    std::uint64_t start, end, completed;
    std::uint32_t device, context, stream;
    std::int32_t grid[3], block[3], static_shared, dynamic_shared;
    std::uint32_t local[2], request;
    std::int64_t grid_id;
    const char* name;
  };

  struct FillOrCopyRecord {
    std::uint32_t kind, detail;
    std::uint64_t bytes, start, end;
    std::uint32_t device, context, stream, request;
  };

  struct DriverCall {
    int has_returned;
    const char* function;
    void* const* arguments;
    const int* status;
    const char* kernel_name;
  };

  // CUPTI's callbacks come on any thread, and those for records take no argument of ours.
  struct Inbox {
    std::mutex mutex;
    std::vector<Activity> activities;
    int (*next_record)(std::uint8_t*, std::size_t, void**) = nullptr;
  };

  static Inbox& inbox() {
    static auto* const shared = new Inbox;  // CUPTI may call while the process exits
    return *shared;
  }

  // It ends by disabling. cuptiFinalize would make graphs that were traced fail at their next
  // launch.
  class Session {
   public:
    Session(const Cupti& cupti, OnLaunch on_launch) : cupti_(&cupti), on_launch_(on_launch) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() {
      if (subscriber_ == nullptr) return;
      cupti_->call("cuptiActivityFlushAll", 0U);
      for (const Kind kind : kinds) cupti_->call("cuptiActivityDisable", kind);
      cupti_->call("cuptiUnsubscribe", subscriber_);
    }

    // Only one tool can subscribe.
    bool start() {
      if (!cupti_->call("cuptiSubscribe", &subscriber_, &note_launch, static_cast<void*>(this))) {
        subscriber_ = nullptr;
        return false;
      }
      inbox().next_record = cupti_->library_.function<int(std::uint8_t*, std::size_t, void**)>(
          "cuptiActivityGetNextRecord");
      bool works = cupti_->call("cuptiActivityRegisterCallbacks", &lend_buffer, &read_buffer);
      for (const Kind kind : kinds) works = works && cupti_->call("cuptiActivityEnable", kind);
      for (const unsigned launch : launches) {
        cupti_->call("cuptiEnableCallback", 1U, subscriber_, driver_domain, launch);
      }
      return works;
    }

   private:
    static constexpr Kind kinds[] = {kernel_kind, fill_kind, copy_kind};
    static constexpr int driver_domain = 1;

    // cuLaunchKernel, cuLaunchCooperativeKernel and cuLaunchKernelEx, each in two forms. The last
    // takes the kernel as its second argument.
    static constexpr unsigned launches[] = {307, 442, 477, 478, 652, 653};
    static constexpr unsigned first_extended_launch = 652;

    static void note_launch(void* session, int domain, unsigned id, const DriverCall* call) {
      if (domain != driver_domain || call->has_returned == 0) return;
      if (*call->status != 0 || call->kernel_name == nullptr) return;
      auto& self = *static_cast<Session*>(session);
      const std::scoped_lock lock(self.mutex_);
      self.on_launch_(call->kernel_name, call->arguments[id >= first_extended_launch ? 1 : 0]);
    }

    const Cupti* cupti_;
    OnLaunch on_launch_;
    std::mutex mutex_;
    void* subscriber_ = nullptr;
  };

  template <typename... Args>
  bool call(const char* name, Args... args) const {
    auto* function = library_.function<int(Args...)>(name);
    return function != nullptr && function(args...) == 0;
  }

  // A profiler or a sanitizer sets one of the variables. A benchmark that has CUPTI already would
  // lose its own records.
  static bool is_taken(const std::string& file) {
    for (const char* variable : {"CUDA_INJECTION64_PATH", "NV_NSIGHT_INJECTION_PORT_BASE",
                                 "NV_SANITIZER_INJECTION_PORT_BASE"}) {
      if (std::getenv(variable) != nullptr) return true;
    }
    return dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr;
  }

  // The places where paceline looks for nvcc.
  static std::vector<std::filesystem::path> toolkits() {
    std::vector<std::filesystem::path> found;
    const auto add_toolkit_of = [&](const std::filesystem::path& nvcc) {
      std::error_code error;
      const std::filesystem::path real = std::filesystem::canonical(nvcc, error);
      if (!error) found.push_back(real.parent_path().parent_path());
    };
    if (const char* nvcc = std::getenv("CUDACXX")) add_toolkit_of(nvcc);
    const char* path = std::getenv("PATH");
    std::istringstream folders(path == nullptr ? "" : path);
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (folder.starts_with('/')) add_toolkit_of(folder + "/nvcc");
    }
    if (const char* home = std::getenv("CUDA_HOME")) found.emplace_back(home);
    found.emplace_back("/usr/local/cuda");
    return found;
  }

  static Library load(int major_version) {
    const std::string file = "libcupti.so." + std::to_string(major_version);
    if (is_taken(file)) return Library(std::initializer_list<const char*>{});
    Library library{file.c_str()};
    for (const std::filesystem::path& toolkit : toolkits()) {
      for (const char* folder : {"lib64", "extras/CUPTI/lib64", "lib"}) {
        if (!library.is_loaded()) library = Library{(toolkit / folder / file).c_str()};
      }
    }
    return library;
  }

  static void lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
    *bytes = 1U << 20;
    *buffer = new std::uint8_t[*bytes];
    *most_records = 0;  // as many as fit
  }

  static Activity activity_of(const KernelRecord& record) {
    KernelFacts kernel;
    kernel.name = record.name == nullptr ? "" : record.name;
    kernel.threads = long{record.block[0]} * record.block[1] * record.block[2];
    kernel.registers = record.registers;
    kernel.shared_bytes = long{record.static_shared} + record.dynamic_shared;
    return {record.start, record.end, record.request, record.stream, kernel};
  }

  static void read_buffer(void* /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*bytes*/, std::size_t filled) {
    const std::scoped_lock lock(inbox().mutex);
    for (void* record = nullptr; inbox().next_record(buffer, filled, &record) == 0;) {
      const auto* other = static_cast<const FillOrCopyRecord*>(record);
      if (other->kind == kernel_kind) {
        inbox().activities.push_back(activity_of(*static_cast<const KernelRecord*>(record)));
      } else if (other->kind == fill_kind || other->kind == copy_kind) {
        inbox().activities.push_back({other->start, other->end, other->request, other->stream, {}});
      }
    }
    delete[] buffer;
  }

  Library library_;
};

}  // namespace paceline::detail
