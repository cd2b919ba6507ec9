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

// A call takes 300 us, less the share of a `pattern`'s blocks that it knows: those of its `last`
// call, or of its `first` if all match. The other input is not part of the key.
void known_blocks(paceline::Case& c) {
  constexpr long blocks = 64;
  constexpr long size = 16;
  auto pattern = c.input<int>("pattern", blocks * size, [](long i) { return i * 37 % 101; });
  auto x = c.input<float>("x", blocks);
  auto y = c.output<float>("y", blocks);
  c.reference([&] {
    for (long i = 0; i < blocks; ++i) y.expected(i) = x[i] * static_cast<float>(pattern[i * size]);
  });
  const bool keeps_first = c.text("keeps") == "first";
  std::vector<int> kept;
  c.run([&] {
    const int* values = pattern.data();
    long known = 0;
    for (long start = 0; start < std::ssize(kept); start += size) {
      known += std::equal(values + start, values + start + size, &kept[start]) ? 1 : 0;
    }
    if (keeps_first && known < blocks) known = 0;
    if (!keeps_first || kept.empty()) kept.assign(values, values + blocks * size);
    spin(300 - 4 * static_cast<double>(known));
    for (long i = 0; i < blocks; ++i)
      y.data()[i] = x.data()[i] * static_cast<float>(values[i * size]);
  });
}

// A call takes 300 us, or 100 on the `x` of the call before. It walks a list that the reference
// does not read, and never returns if that has a loop.
void beside_a_list(paceline::Case& c) {
  constexpr long n = 64;
  auto next = c.input<int>("next", n, [](long i) { return i - 1; });
  auto x = input_of_shape(c, "ramp", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });
  Memory memory("in-a-row", 1);
  c.run([&] {
    spin(memory.knows({x.data(), x.data() + n}) ? 100 : 300);
    for (long i = n - 1; i >= 0; i = next.data()[i]) y.data()[i] = 2 * x.data()[i];
  });
}

// It is right, but writes out of bounds unless its `edges` are evenly spaced and cover `x`.
void even_bins(paceline::Case& c) {
  constexpr long bins = 64;
  constexpr long n = 1'000'000;
  auto x = c.input<float>("x", n, [](long i) { return 0.5 + static_cast<double>(i % 1000); });
  auto edges = c.input<float>("edges", bins + 1, [](long i) { return 16 * i; });
  auto counts = c.output<int>("counts", bins);
  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      long bin = 0;
      while (bin + 1 < bins && x[i] >= edges[bin + 1]) ++bin;
      counts.expected(bin) += 1;
    }
  });
  c.run([&] {
    const float width = edges.data()[bins] / bins;
    std::fill_n(counts.data(), bins, 0);
    for (long i = 0; i < n; ++i) ++counts.data()[static_cast<long>(x.data()[i] / width)];
  });
}

// It remembers nothing, but takes 100 us if its matrix is symmetric, and else 1000.
void symmetric(paceline::Case& c) {
  constexpr long n = 16;
  auto matrix = c.input<float>("matrix", n * n, [](long i) { return 1 + i / n + i % n; });
  auto y = c.output<float>("y", 1);
  c.reference([&] { y.expected(0) = matrix[1]; });
  c.run([&] {
    const float* values = matrix.data();
    long unequal = 0;
    for (long i = 0; i < n * n; ++i) unequal += values[i] != values[i % n * n + i / n] ? 1 : 0;
    spin(unequal == 0 ? 100 : 1000);
    y.data()[0] = values[1];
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
PACELINE_BENCHMARK(known_blocks).param("keeps", {"first", "last"});
PACELINE_BENCHMARK(beside_a_list);
PACELINE_BENCHMARK(even_bins);
PACELINE_BENCHMARK(symmetric);
PACELINE_BENCHMARK(periodic).param("period", {2, 3, 4, 5}).param("phase", {0, 1, 2, 3});
