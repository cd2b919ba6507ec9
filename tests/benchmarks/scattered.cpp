// Kernels that spin for a set time: it scatters, or depends on what earlier calls have seen.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <paceline/paceline.hpp>
#include <random>
#include <string>
#include <utility>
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

paceline::Buffer<float> input_of_shape(paceline::Case& c, const std::string& shape, long n) {
  if (shape == "ramp") return c.input<float>("x", n, [](long i) { return 1 + i; });
  if (shape == "step") return c.input<float>("x", n, [](long i) { return i < 4 ? 1 : 2; });
  if (shape == "ones") return c.input<float>("x", n, [](long /*i*/) { return 1; });
  return c.input<float>("x", shape == "short" ? 3 : n);
}

// Says whether a call on these values has a short cut.
class Memory {
 public:
  Memory(std::string kind, long sights) : kind_(std::move(kind)), sights_(sights) {}

  bool knows(const std::vector<float>& values) {
    const auto is_near = [](float one, float other) { return std::abs(one - other) < 1e-3F; };
    const std::vector<float> last = std::exchange(last_, values);
    if (kind_ == "warm-start") return std::ranges::equal(values, last, is_near);
    if (kind_ == "in-a-row" && values != last) seen_.clear();
    if (kind_ == "first-come" && !seen_.empty() && !seen_.contains(values)) return false;
    if (kind_ == "by-chance" && !seen_.contains(values) && random_() % 16 != 0) return false;
    return ++seen_[values] > sights_;
  }

 private:
  std::string kind_;
  long sights_;
  std::vector<float> last_;
  std::map<std::vector<float>, long> seen_;
  std::mt19937 random_{std::random_device{}()};
};

// A call takes `us`, or a third of that where the short cut of its `kind` applies. A cache needs so
// many `sights` of its values first.
void remembering(paceline::Case& c) {
  auto x = input_of_shape(c, c.text("x"), 64);
  const long n = x.size();
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });
  Memory memory(c.text("kind"), c.param("sights"));
  const auto microseconds = static_cast<double>(c.param("us"));
  c.run([&] {
    const std::vector<float> values(x.data(), x.data() + n);
    spin(memory.knows(values) ? microseconds / 3 : microseconds);
    for (long i = 0; i < n; ++i) y.data()[i] = 2 * values[i];
  });
}

// It remembers nothing, but its work depends on its values: a few `steps` say how long it takes,
// and it is slow unless its `matrix` has a large diagonal, as a solver may be.
void data_dependent(paceline::Case& c) {
  constexpr long n = 16;
  auto steps = c.input<int>("steps", 1);
  auto matrix = c.input<float>("matrix", n * n, [](long i) { return i / n == i % n ? 20 : -1; });
  auto y = c.output<float>("y", 1);
  c.reference([&] { y.expected(0) = matrix[1] * static_cast<float>(steps[0]); });
  c.run([&] {
    const float* values = matrix.data();
    bool is_solvable = true;
    for (long i = 0; i < n; ++i) is_solvable = is_solvable && values[i * n + i] > n;
    spin(is_solvable ? 100 + 5 * steps.data()[0] : 1000);
    y.data()[0] = values[1] * static_cast<float>(steps.data()[0]);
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
PACELINE_BENCHMARK(remembering)
    .param("kind", "keeps-all")
    .param("sights", 1)
    .param("x", "drawn")
    .param("us", 300);
PACELINE_BENCHMARK(data_dependent);
PACELINE_BENCHMARK(periodic).param("period", {2, 3, 4, 5}).param("phase", {0, 1, 2, 3});
