// Checks and times a C++ function that knows nothing of paceline:
//   paceline run existing_function.cpp
// For a function in another file, include its header and add --link that.cpp, or its library.
#include <numeric>
#include <paceline/paceline.hpp>

void running_totals(const long* values, long count, long* totals) {
  std::inclusive_scan(values, values + count, totals);
}

void prefix_sum(paceline::Case& c) {
  const long n = c.param("n");
  auto values = c.input<long>("values", n);
  auto totals = c.output<long>("totals", n);
  c.bytes(2 * n * sizeof(long));

  c.reference([&] {
    long total = 0;
    for (long i = 0; i < n; ++i) totals.expected(i) = total += values[i];
  });
  c.run([&] { running_totals(values.data(), n, totals.data()); });
}

PACELINE_BENCHMARK(prefix_sum).param("n", {1'000, 1'000'000}).backends({"serial"});
