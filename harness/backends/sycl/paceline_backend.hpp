// Launches on a SYCL device, whose arrays are device USM.
#pragma once

#include <algorithm>

#include "paceline/backend_support.hpp"
#include "paceline/sycl.hpp"

#define PACELINE_BACKEND_SYCL
#define PACELINE_DATA_IS_OPAQUE

namespace paceline::backend {

template <typename T>
T atomic_add(T* target, std::type_identity_t<T> amount) {
  return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                          sycl::access::address_space::global_space>(*target)
      .fetch_add(amount);
}

// The usual work-group for the grid, or a smaller one if the device asks for that.
detail::Grid group_within_device(const detail::Grid& grid);

// Device memory for `detail::most_sum_groups` partial sums.
void* partial_sums();

// For the device's clock.
void note_launch(const sycl::event& event);

// Ends the case: skipped if the device lacks what the kernel uses, otherwise failed.
[[noreturn]] void refuse_launch(const sycl::exception& error);

template <int Dimensions, typename Body>
void enqueue(const sycl::nd_range<Dimensions>& range, const Body& body) {
  try {
    note_launch(sycl_queue().parallel_for(range, body));
  } catch (const sycl::exception& error) {
    refuse_launch(error);
  }
}

// SYCL's last dimension varies fastest, like the grid's.
template <typename Kernel, int Dimensions, typename... Args>
void launch(detail::Grid grid, Args... args) {
  const detail::Grid group = group_within_device(grid);
  const sycl::range<3> items(group.outer, group.middle, group.inner);
  const sycl::range<3> groups(detail::groups_over(grid.outer, group.outer),
                              detail::groups_over(grid.middle, group.middle),
                              detail::groups_over(grid.inner, group.inner));
  enqueue(sycl::nd_range<3>(groups * items, items), [=](sycl::nd_item<3> item) {
    const auto i = static_cast<long>(item.get_global_id(0));
    const auto j = static_cast<long>(item.get_global_id(1));
    const auto k = static_cast<long>(item.get_global_id(2));
    if (i < grid.outer && j < grid.middle && k < grid.inner) {
      detail::call_at<Kernel, Dimensions>(i, j, k, args...);
    }
  });
}

// Each group leaves the sum of one stretch of the terms; its items take neighbouring ones.
template <typename Kernel, typename Sum, typename... Args>
void sum_by_groups(long groups, long count, Sum* sums, Args... args) {
  const long items = group_within_device({1, 1, detail::sum_group}).inner;
  const long stretch = detail::groups_over(count, groups * items) * items;
  enqueue(sycl::nd_range<1>(groups * items, items), [=](sycl::nd_item<1> item) {
    const auto group = static_cast<long>(item.get_group(0));
    const auto own = static_cast<long>(item.get_local_id(0));
    const long end = std::min((group + 1) * stretch, count);
    Accumulator<Sum> part = 0;
    for (long i = group * stretch + own; i < end; i += items) part += Kernel::body(i, args...);
    part = sycl::reduce_over_group(item.get_group(), part, sycl::plus<Accumulator<Sum>>());
    if (own == 0) sums[group] = static_cast<Sum>(part);
  });
}

struct PartialSum {
  template <typename Real>
  static Real body(long i, const Real* sums) {
    return sums[i];
  }
};

template <typename Kernel, typename Real, typename... Args>
void sum(long count, Real* result, Args... args) {
  const long groups = detail::sum_groups(count);
  if (groups == 1) {
    sum_by_groups<Kernel>(1, count, result, args...);
    return;
  }
  auto* sums = static_cast<Accumulator<Real>*>(partial_sums());
  sum_by_groups<Kernel>(groups, count, sums, args...);
  sum_by_groups<PartialSum>(1, groups, result, sums);
}

}  // namespace paceline::backend
