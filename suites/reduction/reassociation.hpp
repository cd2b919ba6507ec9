// Lets the compiler add in any order within one function, and keeps that function a real call.
// REORDERED_FUNCTION goes before the function, and REORDERED_BODY first in its body.
#pragma once

#ifdef __clang__
#define REORDERED_FUNCTION [[gnu::noinline]]
#define REORDERED_BODY _Pragma("clang fp reassociate(on)")
#else
#define REORDERED_FUNCTION \
  [[gnu::noipa, gnu::optimize("associative-math", "no-signed-zeros", "no-trapping-math")]]
#define REORDERED_BODY
#endif
