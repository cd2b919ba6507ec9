// Finds how many threads a call uses, where only its own code knows: a BLAS call, or plain loops.
#pragma once

#include "paceline/function_ref.hpp"

namespace paceline::detail {

// Whether the process has, or has had, any thread but the calling one.
bool has_had_other_threads();

// An idle thread spins for a while before it sleeps. This gives up after half a second.
void wait_until_other_threads_sleep();

struct UsedThreads {
  int count = 0;
  bool includes_new = false;  // which ran since they were started, with or without work
  bool lacks_joined = false;  // threads that the call starts and ends leave no number behind
};

// Makes the call once the other threads sleep, and counts those that run in it. `rest`
// gets the runtime's threads there sooner, and returns when those that it has given up have ended.
UsedThreads count_used_threads(FunctionRef<> call, FunctionRef<> rest);

}  // namespace paceline::detail
