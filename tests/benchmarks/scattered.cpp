// A kernel whose time scatters on an idle machine, as a launch through a GPU's runtime does.
#include <chrono>
#include <paceline/paceline.hpp>
#include <random>

namespace {

void spin(double microseconds) {
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::duration<double, std::micro>(microseconds);
  while (std::chrono::steady_clock::now() < end) {
  }
}

// A call takes `us`, and `extra` percent more if its output is not written yet. `stalls` percent of
// the calls take up to 80% longer.
void scattered(paceline::Case& c) {
  constexpr long n = 100;
  const auto base = static_cast<double>(c.param("us"));
  const double extra = static_cast<double>(c.param("extra")) / 100;
  std::bernoulli_distribution stalls(static_cast<double>(c.param("stalls")) / 100);
  std::uniform_real_distribution<double> stall(0, 0.8);
  std::mt19937 random(std::random_device{}());

  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });
  c.run([&] {
    const bool is_written = y.data()[0] == 2 * x.data()[0];
    spin(base * (1 + (is_written ? 0 : extra) + (stalls(random) ? stall(random) : 0)));
    for (long i = 0; i < n; ++i) y.data()[i] = 2 * x.data()[i];
  });
}

}  // namespace

PACELINE_BENCHMARK(scattered).param("us", 1100).param("extra", 40).param("stalls", 20);
