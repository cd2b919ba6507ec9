// A kernel that is one loop, in a form that a CPU can turn inside out:
//
//   PACELINE_LOOP(Name, (indices..., arguments...), (k, first, end), sum, { step }, { finish })
//
// is the kernel { accum sum = 0; for (long k = first; k < end; ++k) { step } { finish } }. A CPU
// takes each step for a whole row of the launch, so the bounds must not depend on the last index.
#pragma once

#include "paceline/kernel.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses,misc-unused-parameters): the arguments are declarations
// clang-format off
#define PACELINE_LOOP_HEAD(k, first, end) for (long k = (first); k < (end); ++k)
#define PACELINE_LOOP_HEAD_TEXT(k, first, end) \
  "for (long " #k " = (" #first "); " #k " < (" #end "); ++" #k ")"
#define PACELINE_LOOP_RANGE_TEXTS(k, first, end) #k, #first, #end

#define PACELINE_LOOP(Name, parameters, range, sum, step, ...)                              \
  [[maybe_unused]] static const bool PACELINE_JOIN(paceline_kernel_, __COUNTER__) =         \
      ::paceline::detail::note_kernel();                                                    \
  template <typename real>                                                                  \
  struct Name {                                                                             \
    PACELINE_KERNEL_TYPES                                                                   \
    static constexpr bool is_loop = true;                                                   \
    static constexpr ::paceline::detail::KernelText text() {                                \
      return {"void", #Name, #parameters,                                                   \
              "{ Accum " #sum " = 0; " PACELINE_LOOP_HEAD_TEXT range #step #__VA_ARGS__ "}"};\
    }                                                                                       \
    static constexpr ::paceline::detail::LoopText loop_text() {                             \
      return {PACELINE_LOOP_RANGE_TEXTS range, #sum, #step, #__VA_ARGS__};                  \
    }                                                                                       \
    PACELINE_DEVICE_CODE static void body parameters {                                      \
      Accum sum = 0;                                                                        \
      PACELINE_LOOP_HEAD range step                                                         \
      __VA_ARGS__                                                                           \
    }                                                                                       \
    PACELINE_LOOP_PARTS(parameters, range, sum, step, __VA_ARGS__)                          \
  }

// What host_loops.hpp calls in place of `body`.
#ifdef PACELINE_HOST_LOOPS
#define PACELINE_UNPACK(...) __VA_ARGS__
#define PACELINE_LOOP_INDEX(k, first, end) long k
#define PACELINE_LOOP_BOUNDS(k, first, end) {first, end}
#define PACELINE_LOOP_PARTS(parameters, range, sum, step, ...)                              \
  _Pragma("GCC diagnostic push")                                                            \
  _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"")                                  \
  PACELINE_DEVICE_CODE static ::paceline::Share steps parameters {                          \
    return PACELINE_LOOP_BOUNDS range;                                                      \
  }                                                                                         \
  PACELINE_DEVICE_CODE static void take_step(PACELINE_LOOP_INDEX range, Accum& sum,         \
                                             PACELINE_UNPACK parameters) step               \
  PACELINE_DEVICE_CODE static void finish(Accum sum, PACELINE_UNPACK parameters) __VA_ARGS__\
  _Pragma("GCC diagnostic pop")
#else
#define PACELINE_LOOP_PARTS(...)
#endif
// clang-format on
// NOLINTEND(bugprone-macro-parentheses,misc-unused-parameters)
