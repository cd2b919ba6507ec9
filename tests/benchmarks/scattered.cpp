// Kernels that spin for a set time: it scatters, or depends on what earlier calls have seen.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <paceline/paceline.hpp>
#include <random>
#include <string>
#include <vector>

namespace {

void spin(double microseconds) {
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::duration<double, std::micro>(microseconds);
  while (std::chrono::steady_clock::now() < end) {
  }
}

// A call takes `us`, and `extra` percent more unless it is a repeat. It knows one by its `output`
// being written, or by its `input` being that of the last call. `stalls` percent of the calls take
// up to 80% longer, and the `odd` or `even` repeats may be as `slow` as other calls.
void scattered(paceline::Case& c) {
  constexpr long n = 100;
  const auto base = static_cast<double>(c.param("us"));
  const double extra = static_cast<double>(c.param("extra")) / 100;
  std::bernoulli_distribution stalls(static_cast<double>(c.param("stalls")) / 100);
  std::uniform_real_distribution<double> stall(0, 0.8);
  std::mt19937 random(std::random_device{}());
  const bool knows_input = c.text("knows") == "input";
  std::vector<float> last(n);
  const std::string slow = c.text("slow");
  long repeats = 0;

  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });
  c.run([&] {
    const bool is_repeat = knows_input ? std::equal(last.begin(), last.end(), x.data())
                                       : y.data()[0] == 2 * x.data()[0];
    std::copy_n(x.data(), n, last.begin());
    const bool is_quick = is_repeat && slow != (++repeats % 2 == 0 ? "even" : "odd");
    spin(base * (1 + (is_quick ? 0 : extra) + (stalls(random) ? stall(random) : 0)));
    for (long i = 0; i < n; ++i) y.data()[i] = 2 * x.data()[i];
  });
}

// A call takes 300 us, or 100 where the short cut of its `kind` applies.
void remembering(paceline::Case& c) {
  constexpr long n = 64;
  const std::string kind = c.text("kind");
  auto x = [&] {
    if (kind == "ramp") return c.input<float>("x", n, [](long i) { return 1 + i; });
    if (kind == "step") return c.input<float>("x", n, [](long i) { return i < 4 ? 1 : 2; });
    return c.input<float>("x", n);
  }();
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });
  std::map<std::vector<float>, int> sights;
  std::vector<float> last(n);
  const auto has_short_cut = [&](const std::vector<float>& values) {
    const auto is_near = [](float one, float other) { return std::abs(one - other) < 1e-3F; };
    if (kind == "warm-start" || kind == "step") return std::ranges::equal(values, last, is_near);
    return ++sights[values] > (kind == "third-sight" ? 3 : 1);
  };
  c.run([&] {
    const std::vector<float> values(x.data(), x.data() + n);
    spin(has_short_cut(values) ? 100 : 300);
    last = values;
    for (long i = 0; i < n; ++i) y.data()[i] = 2 * values[i];
  });
}

// One call in each `period` takes half as long again, and `phase` shifts which.
void periodic(paceline::Case& c) {
  const long period = c.param("period");
  auto x = c.input<float>("x", 1);
  auto y = c.output<float>("y", 1);
  c.reference([&] { y.expected(0) = 2 * x[0]; });
  long calls = c.param("phase");
  c.run([&] {
    spin(++calls % period == 0 ? 150 : 100);
    y.data()[0] = 2 * x.data()[0];
  });
}

}  // namespace

PACELINE_BENCHMARK(scattered)
    .param("us", 1100)
    .param("extra", 40)
    .param("stalls", 20)
    .param("knows", "output")
    .param("slow", "none");
PACELINE_BENCHMARK(remembering).param("kind", {"third-sight", "warm-start", "ramp", "step"});
PACELINE_BENCHMARK(periodic).param("period", {2, 3, 4, 5}).param("phase", {0, 1, 2, 3});
