#include "meters/cupti.hpp"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <sstream>
#include <string>
#include <utility>

namespace paceline::detail {
namespace {

// The parts of CUPTI's interface that are used, since its headers may be missing too. Its records
// grow only at their ends.
constexpr unsigned copy_record = 1;
constexpr unsigned fill_record = 2;
constexpr unsigned kernel_record = 10;
constexpr std::array traced_records{kernel_record, fill_record, copy_record};
constexpr int driver_domain = 1;

// cuLaunchKernel, cuLaunchCooperativeKernel and cuLaunchKernelEx, each in two forms. The last takes
// the kernel as its second argument.
constexpr std::array launch_functions{307U, 442U, 477U, 478U, 652U, 653U};
constexpr unsigned first_extended_launch = 652;

struct KernelRecord {
  std::uint32_t kind;
  std::uint16_t cache_settings, registers;
  std::array<std::uint32_t, 2> partitioning;
  std::uint64_t start, end, completed;
  std::uint32_t device, context, stream;
  std::array<std::int32_t, 3> grid, block;
  std::int32_t static_shared, dynamic_shared;
  std::array<std::uint32_t, 2> local;
  std::uint32_t request;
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

using NextRecord = int(std::uint8_t*, std::size_t, void**);

// CUPTI's callbacks come on any thread, and those for records take no argument of ours.
struct Inbox {
  std::mutex mutex;
  std::vector<Activity> activities;
  NextRecord* next_record = nullptr;
};

Inbox& inbox() {
  static auto* const shared = new Inbox;  // CUPTI may call while the process exits
  return *shared;
}

Activity activity_of(const KernelRecord& record) {
  KernelFacts kernel;
  kernel.name = record.name == nullptr ? "" : record.name;
  kernel.threads = long{record.block[0]} * record.block[1] * record.block[2];
  kernel.registers = record.registers;
  kernel.shared_bytes = long{record.static_shared} + record.dynamic_shared;
  return {record.start, record.end, record.request, record.stream, kernel};
}

void lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *bytes = 1U << 20;
  *buffer = new std::uint8_t[*bytes];
  *most_records = 0;  // as many as fit
}

void read_buffer(void* /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                 std::size_t /*bytes*/, std::size_t filled) {
  const std::scoped_lock lock(inbox().mutex);
  for (void* record = nullptr; inbox().next_record(buffer, filled, &record) == 0;) {
    const auto* other = static_cast<const FillOrCopyRecord*>(record);
    if (other->kind == kernel_record) {
      inbox().activities.push_back(activity_of(*static_cast<const KernelRecord*>(record)));
    } else if (other->kind == fill_record || other->kind == copy_record) {
      inbox().activities.push_back({other->start, other->end, other->request, other->stream, {}});
    }
  }
  delete[] buffer;
}

// It ends without cuptiFinalize, after which a graph that was traced fails at its next launch.
class Tracing {
 public:
  Tracing(const Library& cupti, Cupti::OnLaunch on_launch) : cupti_(&cupti), on_launch_(on_launch) {
    if (!call("cuptiSubscribe", &subscriber_, &note_launch, this)) {  // only one tool can
      subscriber_ = nullptr;
      return;
    }
    inbox().next_record = cupti.function<NextRecord>("cuptiActivityGetNextRecord");
    works_ = call("cuptiActivityRegisterCallbacks", &lend_buffer, &read_buffer);
    for (const unsigned kind : traced_records) works_ = works_ && call("cuptiActivityEnable", kind);
    for (const unsigned launch : launch_functions) {
      call("cuptiEnableCallback", 1U, subscriber_, driver_domain, launch);
    }
  }
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing() {
    if (subscriber_ == nullptr) return;
    call("cuptiActivityFlushAll", 0U);
    for (const unsigned kind : traced_records) call("cuptiActivityDisable", kind);
    call("cuptiUnsubscribe", subscriber_);
  }

  bool works() const { return works_; }

 private:
  template <typename... Args>
  bool call(const char* name, Args... args) const {
    auto* function = cupti_->function<int(Args...)>(name);
    return function != nullptr && function(args...) == 0;
  }

  static void note_launch(void* tracing, int domain, unsigned id, const DriverCall* launch) {
    if (domain != driver_domain || launch->has_returned == 0) return;
    if (*launch->status != 0 || launch->kernel_name == nullptr) return;
    auto& self = *static_cast<Tracing*>(tracing);
    const std::scoped_lock lock(self.mutex_);
    self.on_launch_(launch->kernel_name, launch->arguments[id >= first_extended_launch ? 1 : 0]);
  }

  const Library* cupti_;
  Cupti::OnLaunch on_launch_;
  std::mutex mutex_;
  void* subscriber_ = nullptr;
  bool works_ = false;
};

// A profiler or a sanitizer sets one of the variables. A benchmark that has CUPTI already would
// lose its own records.
bool is_cupti_taken(const std::string& file) {
  for (const char* variable : {"CUDA_INJECTION64_PATH", "NV_NSIGHT_INJECTION_PORT_BASE",
                               "NV_SANITIZER_INJECTION_PORT_BASE"}) {
    if (std::getenv(variable) != nullptr) return true;
  }
  return dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr;
}

// From the places where paceline looks for nvcc.
std::vector<std::filesystem::path> cuda_toolkits() {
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

Library load_cupti(int major_version) {
  const std::string file = "libcupti.so." + std::to_string(major_version);
  if (is_cupti_taken(file)) return {};
  Library library{file.c_str()};
  for (const std::filesystem::path& toolkit : cuda_toolkits()) {
    for (const char* folder : {"lib64", "extras/CUPTI/lib64", "lib"}) {
      if (!library.is_loaded()) library = Library{(toolkit / folder / file).c_str()};
    }
  }
  return library;
}

}  // namespace

Cupti::Cupti(int major_version) : library_(load_cupti(major_version)) {}

std::optional<std::vector<Activity>> Cupti::trace(FunctionRef<> work, OnLaunch on_launch) const {
  bool works = false;
  {
    const Tracing tracing(library_, on_launch);
    works = tracing.works();
    work();
  }
  const std::scoped_lock lock(inbox().mutex);
  std::vector<Activity> activities = std::exchange(inbox().activities, {});
  if (!works) return std::nullopt;
  return activities;
}

std::optional<std::vector<Activity>> Cupti::trace(FunctionRef<> work) const {
  return trace(work, [](const char* /*name*/, void* /*handle*/) {});
}

}  // namespace paceline::detail
