// A copy that gives the right answer, and also does the undefined thing that `fault` names. Tests
// find each fault's line by the comment on it.
#include <cstdlib>
#include <limits>
#include <paceline/paceline.hpp>
#include <vector>

namespace {

// NOLINTBEGIN: the faults are meant
long descend(volatile long depth) {  // stack
  return depth < 0 ? 0 : descend(depth + 1) + depth;
}

void misbehave(const std::string& fault, long n, volatile float* y) {
  std::vector<float> own(n);
  const volatile float* values = own.data();
  volatile int most = std::numeric_limits<int>::max();
  volatile int* volatile nowhere = nullptr;
  if (fault == "vector") most = static_cast<int>(values[n]);  // vector
  if (fault == "array") most = static_cast<int>(y[n]);        // array
  if (fault == "overflow") most = most + 1;                   // overflow
  if (fault == "null") *nowhere = 1;                          // null
  if (fault == "abort") std::abort();                         // abort
  if (fault == "stack") most = static_cast<int>(descend(0));
  if (fault == "leak") nowhere = new int[100];
}
// NOLINTEND

}  // namespace

void copy(paceline::Case& c) {
  const long n = 1000;
  const std::string fault = c.text("fault");
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i];
  });
  c.run([&] {
    for (long i = 0; i < n; ++i) y.data()[i] = x.data()[i];
    misbehave(fault, n, y.data());
  });
}
PACELINE_BENCHMARK(copy).param("fault", "none");
