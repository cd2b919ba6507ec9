// All that a variant file needs: it replaces a kernel's launch with native code.
//
//   template <typename Real>
//   void saxpy(long n, Real a, const Real* x, Real* y) { ... }
//
//   PACELINE_REPLACE(Saxpy, saxpy<float>, saxpy<double>);
//
// The function has the kernel's own parameters, with the launch's extents in place of the indices.
// For a sum, a pointer to the result follows the extent.
#pragma once

#include <algorithm>
#include <typeinfo>

struct CUstream_st;

namespace paceline {

// How many threads the case may use: 1 on `serial`. On `omp` they are OpenMP's, and each has
// first touched its equal share of every array.
int threads();

// For work that brings its own threads. OpenMP's spin for milliseconds after they have restored an
// array, and would take the processors from those. For the rest of this case they end instead. A
// second call costs next to nothing.
void dismiss_threads();

// The size of the device's last cache, over all the cores in use.
long cache_bytes();

// The same for the data caches of level 1, 2 or 3. Zero where there is none, or it is not known.
long cache_bytes_at(int level);

// Also where the CPU is reached through OpenCL, SYCL or offload.
bool is_on_cpu();

// Infinite where the back end cannot ask.
double free_device_bytes();

// The stream of the `cuda` back end.
CUstream_st* stream();

namespace detail {

inline int reported_threads = 0;
inline bool reported_host_work = false;

}  // namespace detail

// For work that runs on fewer threads than it may, as on one for small arrays. The result is
// labelled with the most that a call reports.
inline void report_threads(int count) {
  detail::reported_threads = std::max(detail::reported_threads, count);
}

// For a case that leaves its device idle and works on one thread of the host, as OpenMP's `if`
// clause does. The result is labelled with the host's CPU.
inline void report_host_work() {
  detail::reported_host_work = true;
}

namespace detail {

// What the case has launched, by which the harness checks that it ran where its label says.
inline bool launched_portable = false;
inline bool launched_replacement = false;

using AnyFunction = void (*)();

void add_replacement(const char* variant, const char* kernel, const std::type_info& signature,
                     AnyFunction function);
AnyFunction find_replacement(const char* kernel, const std::type_info& signature);

template <typename... Functions>
bool replace(const char* variant, const char* kernel, Functions*... functions) {
  (add_replacement(variant, kernel, typeid(Functions), reinterpret_cast<AnyFunction>(functions)),
   ...);
  return true;
}

}  // namespace detail

// For a benchmark that calls a device's API by itself, with no portable kernel: the function that
// the variant has registered under `name` with PACELINE_REPLACE, or else `own`.
template <typename Function>
Function* replaceable(const char* name, Function* own) {
  const detail::AnyFunction found = detail::find_replacement(name, typeid(Function));
  (found ? detail::launched_replacement : detail::launched_portable) = true;
  return found ? reinterpret_cast<Function*>(found) : own;
}

}  // namespace paceline

#define PACELINE_JOIN_NOW(left, right) left##right
#define PACELINE_JOIN(left, right) PACELINE_JOIN_NOW(left, right)

#define PACELINE_REPLACE(Kernel, ...)                                                \
  [[maybe_unused]] static const bool PACELINE_JOIN(paceline_replace_, __COUNTER__) = \
      ::paceline::detail::replace(PACELINE_VARIANT, #Kernel, __VA_ARGS__)
