// Launches on an OpenCL device. A kernel is compiled from its text when it is first launched.
// Pointers stand for cl_mem handles here, and must not be followed.
#pragma once

#include <initializer_list>
#include <string>

#include "paceline/backend_support.hpp"
#include "paceline/variant.hpp"

#define PACELINE_BACKEND_OPENCL
#define PACELINE_DATA_IS_OPAQUE

struct _cl_kernel;   // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
struct _cl_program;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace paceline::opencl {

// A kernel in OpenCL C. Variants use it too: keep it in a static, so that it is compiled once.
class Kernel {
 public:
  Kernel(const std::string& source, const std::string& name, const std::string& options = "");

  // `groups` work-groups of `group` items; `inner` is OpenCL's dimension 0.
  template <typename... Args>
  void enqueue(const detail::Grid& groups, const detail::Grid& group, const Args&... args) const {
    unsigned index = 0;
    (set_argument(index++, sizeof(Args), static_cast<const void*>(&args)),
     ...);  // NOLINT(bugprone-sizeof-expression)
    enqueue_set(groups, group);
  }

  // The largest work-group that the device runs this kernel with.
  long most_items() const { return most_items_; }

  _cl_kernel* handle() const { return kernel_; }
  _cl_program* program() const { return program_; }

 private:
  void set_argument(unsigned index, std::size_t bytes, const void* value) const;
  void enqueue_set(const detail::Grid& groups, const detail::Grid& group) const;

  _cl_program* program_ = nullptr;
  _cl_kernel* kernel_ = nullptr;
  long most_items_ = 1;
};

}  // namespace paceline::opencl

namespace paceline::backend {

// Only for the C++ copy of a kernel, which is compiled for its signature and never called.
template <typename T>
T atomic_add(T* target, std::type_identity_t<T> amount);

struct ArgumentType {
  const detail::ElementType& element;
  bool is_pointer;
};

template <typename T>
ArgumentType argument_type() {
  return {detail::element_type<std::remove_cv_t<std::remove_pointer_t<T>>>(), std::is_pointer_v<T>};
}

using ArgumentTypes = std::initializer_list<ArgumentType>;

opencl::Kernel compile_launch(const detail::KernelText& text, const detail::ElementType& real,
                              int dimensions, ArgumentTypes arguments);
// For a CPU: each work-item takes every step for a stretch of one row, as host_loops.hpp does. The
// stretch's length follows the extents.
opencl::Kernel compile_loop_over_rows(const detail::KernelText& text, const detail::LoopText& loop,
                                      const detail::ElementType& real, int dimensions,
                                      ArgumentTypes arguments);
long stretch_for(const detail::Grid& grid);

// Its arguments are the count, the partial sums, the result, and the kernel's own.
opencl::Kernel compile_sum(const detail::KernelText& text, const detail::ElementType& real,
                           ArgumentTypes arguments);

// A buffer for `detail::most_sum_groups` partial sums.
void* partial_sums();

template <typename Kernel, int Dimensions, typename... Args>
void launch_over_rows(detail::Grid grid, Args... args) {
  static const opencl::Kernel kernel = compile_loop_over_rows(
      Kernel::text(), Kernel::loop_text(), detail::element_type<typename Kernel::Real>(),
      Dimensions, {argument_type<Args>()...});
  const long stretch = stretch_for(grid);
  kernel.enqueue({grid.outer, grid.middle, detail::groups_over(grid.inner, stretch)}, {1, 1, 1},
                 grid.inner, stretch, args...);
}

template <typename Kernel, int Dimensions, typename... Args>
void launch(detail::Grid grid, Args... args) {
  if constexpr (requires { Kernel::is_loop; }) {
    if (is_on_cpu()) {
      launch_over_rows<Kernel, Dimensions>(grid, args...);
      return;
    }
  }
  static const opencl::Kernel kernel =
      compile_launch(Kernel::text(), detail::element_type<typename Kernel::Real>(), Dimensions,
                     {argument_type<Args>()...});
  const detail::Grid group = detail::group_within(grid, kernel.most_items());
  const detail::Grid groups{detail::groups_over(grid.outer, group.outer),
                            detail::groups_over(grid.middle, group.middle),
                            detail::groups_over(grid.inner, group.inner)};
  kernel.enqueue(groups, group, grid.outer, grid.middle, grid.inner, args...);
}

template <typename... Args>
void enqueue_sum(const opencl::Kernel& kernel, long groups, const Args&... args) {
  kernel.enqueue({1, 1, groups},
                 detail::group_within({1, 1, detail::sum_group}, kernel.most_items()), args...);
}

template <typename Real>
void add_partial_sums(long count, Real* result) {
  static const opencl::Kernel kernel =
      compile_sum({"accum", "partial_sum", "(long i, const accum* sums)", "{ return sums[i]; }"},
                  detail::element_type<Real>(), {argument_type<const Accumulator<Real>*>()});
  enqueue_sum(kernel, 1, count, partial_sums(), result, partial_sums());
}

template <typename Kernel, typename Real, typename... Args>
void sum(long count, Real* result, Args... args) {
  static const opencl::Kernel kernel =
      compile_sum(Kernel::text(), detail::element_type<Real>(), {argument_type<Args>()...});
  const long groups = detail::sum_groups(count);
  enqueue_sum(kernel, groups, count, partial_sums(), result, args...);
  if (groups > 1) add_partial_sums(groups, result);
}

}  // namespace paceline::backend
