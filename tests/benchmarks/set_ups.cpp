// Benchmarks whose set-up decides which inputs the checks may use.
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <paceline/paceline.hpp>

namespace {

constexpr long n = 101;

// Records the least and the largest value that the kernel meets, and counts its calls.
void observed(paceline::Case& c) {
  const std::string how = c.text("how");
  const auto own = [](paceline::Random& random) { return random.uniform(3, 4); };
  auto x = how == "generator" ? c.input<float>("x", n, own) : c.input<float>("x", n);
  if (how == "range") x.range(c.number("low"), c.number("high"));
  if (how == "generator-range") c.input<float>("z", n, own).range(0, 1);
  auto y = c.output<float>("y", n);
  if (how == "pointer") paceline::keep(x.data());
  if (how == "read") paceline::keep(x.data()[n / 2] + 1);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i];
  });
  if (how == "late-range") x.range(0, 1);

  float least = 1e9;
  float largest = -1e9;
  long calls = 0;
  c.run([&] {
    std::copy_n(x.data(), n, y.data());
    least = std::min(least, *std::min_element(x.data(), x.data() + n));
    largest = std::max(largest, *std::max_element(x.data(), x.data() + n));
    ++calls;
  });
  c.fact("least", least);
  c.fact("largest", largest);
  c.fact("calls", calls);
}

// The reference works in the benchmark's own process only, as one on a GPU does.
void unrepeatable(paceline::Case& c) {
  const pid_t own = getpid();
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = getpid() == own ? x[i] : 0;
  });
  c.run([&] { std::copy_n(x.data(), n, y.data()); });
}

void off_by(paceline::Case& c) {
  const int error = static_cast<int>(c.param("error"));
  auto x = c.input<int>("x", n);
  auto y = c.output<int>("y", n).tolerance(0, 2);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i];
  });
  c.run(
      [&] { std::transform(x.data(), x.data() + n, y.data(), [&](int v) { return v + error; }); });
}

// A range keeps the inputs from which a sum is exact away.
void ranged_sum(paceline::Case& c) {
  const long terms = 1L << 24;
  const long used = terms - c.param("dropped");
  auto x = c.input<float>("x", terms).range(0.5, 1.5);
  auto y = c.output<float>("y", 1).terms(terms);
  c.reference(
      [&] { y.expected(0) = std::accumulate(x.initial().begin(), x.initial().end(), 0.0); });
  c.run([&] { *y.data() = static_cast<float>(std::accumulate(x.data(), x.data() + used, 0.0)); });
}

// Right in the first process that it runs in, which is the one that a comparison checks in full.
void later_processes(paceline::Case& c) {
  const std::string mark = c.text("mark");
  const bool is_later = std::ifstream(mark).good();
  if (!mark.empty()) std::ofstream(mark) << 1;
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i];
  });
  long calls = 0;
  c.run([&] { std::copy_n(x.data(), is_later && ++calls > 1 ? n - 1 : n, y.data()); });
}

void far_overrun(paceline::Case& c) {
  const long at = c.param("at");
  auto y = c.output<float>("y", n);
  c.run([&] { y.data()[at] = 1; });
}

}  // namespace

PACELINE_BENCHMARK(observed).param("how", "plain").param("low", 0).param("high", 1);
PACELINE_BENCHMARK(unrepeatable);
PACELINE_BENCHMARK(off_by).param("error", {-2, 2, 3});
PACELINE_BENCHMARK(ranged_sum).param("dropped", {0, 16'000});
PACELINE_BENCHMARK(later_processes).param("mark", "");
PACELINE_BENCHMARK(far_overrun).param("at", {-100'000, 100'000});
