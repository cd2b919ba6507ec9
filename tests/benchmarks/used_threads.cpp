// Existing code, which tells nobody how many threads it uses.
#include <paceline/paceline.hpp>
#include <string>
#include <thread>

void used_threads(paceline::Case& c) {
  const long n = 4096;
  const std::string way = c.text("way");
  auto y = c.in_out<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) += 1;
  });
  const auto add = [&](long first, long end) {
    for (long i = first; i < end; ++i) y.data()[i] += 1;
  };
  c.run([&] {
    if (way == "loop") {
      add(0, n);
    } else if (way == "joined") {
      const std::jthread helper(add, 0, n / 2);
      add(n / 2, n);
    } else if (way == "trio") {
#pragma omp parallel for num_threads(3)
      for (long i = 0; i < n; ++i) add(i, i + 1);
    } else {
#pragma omp parallel for num_threads(way == "team" ? paceline::threads() : 2)
      for (long i = 0; i < n; ++i) add(i, i + 1);
    }
  });
}
PACELINE_BENCHMARK(used_threads).param("way", {"loop", "pair", "trio", "team", "joined"});
