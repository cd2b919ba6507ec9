// Times calls of gpu_calls.cuh by CUPTI alone, with none of paceline's code. For each name that it
// is given, it prints four medians in seconds: from the first start to the last end, and the sum of
// the kernels' own times; warm, and then both again after a flush.
#include <cupti.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "gpu_calls.cuh"

struct Record {
  std::uint32_t request;
  std::uint64_t start;
  std::uint64_t end;
};

std::vector<Record> records;

void require(int error) {
  if (error == 0) return;
  std::fprintf(stderr, "error %d from CUDA or CUPTI\n", error);
  std::exit(1);
}

__global__ void aside_wait(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

__global__ void aside_read(const float* values, float* never) {
  if (values[blockIdx.x * 1024L + threadIdx.x] < 0) *never = 0;
}

void lend(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *buffer = new std::uint8_t[*bytes = 1 << 20];
  *most_records = 0;
}

void take(CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t filled) {
  for (CUpti_Activity* next = nullptr; cuptiActivityGetNextRecord(buffer, filled, &next) == 0;) {
    if (next->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      const auto* fill = reinterpret_cast<CUpti_ActivityMemset4*>(next);
      records.push_back({fill->correlationId, fill->start, fill->end});
    } else if (next->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      const auto* kernel = reinterpret_cast<CUpti_ActivityKernel9*>(next);
      if (std::string(kernel->name).find("aside_") != std::string::npos) continue;
      records.push_back({kernel->correlationId, kernel->start, kernel->end});
    }
  }
  delete[] buffer;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// The last of these calls is the one that counts. All are queued behind a wait, so that the host's
// pace is not in the gaps.
template <typename Before, typename Work>
void print_times(int calls, Before before, Work work, cudaStream_t stream) {
  std::vector<double> spans;
  std::vector<double> sums;
  for (int repeat = 0; repeat < 51; ++repeat) {
    records.clear();
    before();
    aside_wait<<<1, 1, 0, stream>>>(1'500'000);
    for (int call = 0; call < calls; ++call) work();
    require(cudaDeviceSynchronize());
    require(cuptiActivityFlushAll(0));
    require(records.empty() || records.size() % calls != 0);
    std::ranges::sort(records, {}, &Record::request);
    records.erase(records.begin(), records.end() - records.size() / calls);
    double sum = 0;
    for (const Record& record : records) sum += record.end - record.start;
    sums.push_back(1e-9 * sum);
    spans.push_back(1e-9 * (std::ranges::max(records, {}, &Record::end).end -
                            std::ranges::min(records, {}, &Record::start).start));
  }
  std::printf(" %g %g", median(spans), median(sums));
}

int main(int count, char** names) {
  int cache_bytes = 0;
  require(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0));
  const long flush_floats = cache_bytes;  // four times the cache
  float *x = nullptr, *y = nullptr, *other = nullptr;
  for (float** array : {&x, &y, &other}) {
    const long bytes = std::max(flush_floats, copied_floats) * sizeof(float);
    require(cudaMalloc(array, bytes));
    require(cudaMemset(*array, 1, bytes));
  }
  cudaStream_t stream = nullptr;
  require(cudaStreamCreate(&stream));
  require(cuptiActivityRegisterCallbacks(lend, take));
  require(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  require(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMSET));

  for (int index = 1; index < count; ++index) {
    Call call(names[index]);
    const auto work = [&] { call(x, y, stream); };
    const auto flush = [&] { aside_read<<<flush_floats / 1024, 1024, 0, stream>>>(other, y); };
    // In a batch, CUPTI's time for an overlapping kernel holds its wait for the one before.
    const int warm_calls = std::string(names[index]) == "overlapping" ? 1 : 8;
    std::printf("%s", names[index]);
    print_times(warm_calls, [] {}, work, stream);
    print_times(1, flush, work, stream);
    std::puts("");
  }
}
