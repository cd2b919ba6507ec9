// What native SYCL code needs of the `sycl` back end.
#pragma once

#include <sycl/sycl.hpp>

namespace paceline {

// In order, on the case's device. Arrays are device memory of its context. Only work on this queue
// is waited for.
sycl::queue& sycl_queue();

// An async handler that makes a device's error the case's.
void throw_sycl_errors(const sycl::exception_list& errors);

}  // namespace paceline
