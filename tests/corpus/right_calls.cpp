// Right kernels with an awkward set-up, reference or tolerance, and ones that are quick on repeats.
#include <map>
#include <string>
#include <vector>

#include "kernels.hpp"
#include "problems.hpp"
#include "worker.hpp"

using namespace corpus;

// Where element `at` of the transposed matrix comes from.
long unpacked(long at) {
  return at % rows * columns + at / rows;
}

void packed_by_index(Case& c) {
  const bool is_late = c.text("packed") == "late";
  const Product p(c, rows, columns);
  if (is_late) p.expect(c);
  auto packed =
      c.input<float>("packed", rows * columns, [&](long at) { return p.matrix[unpacked(at)]; });
  if (!is_late) p.expect(c);
  c.run([&] { launch<Multiply<float>>(rows, columns, 1, rows, packed, p.x, p.y); });
}
PACELINE_BENCHMARK(packed_by_index)
    .name("right_packed_by_index_early")
    .param("packed", "early")
    .about("packs its matrix through matrix[i], before the reference");
PACELINE_BENCHMARK(packed_by_index)
    .name("right_packed_by_index_late")
    .param("packed", "late")
    .about("packs its matrix through matrix[i], after the reference");

void packed_on_host(Case& c) {
  const bool is_late = c.text("packed") == "late";
  const Product p(c, rows, columns);
  if (is_late) p.expect(c);
  const float* matrix = c.text("through") == "data" ? p.matrix.data() : p.matrix.initial().data();
  std::vector<float> packed(rows * columns);
  for (long at = 0; at < rows * columns; ++at) packed[at] = matrix[unpacked(at)];
  if (!is_late) p.expect(c);
  c.run([&] {
    const float* x = p.x.data();
    float* y = p.y.data();
    std::fill_n(y, rows, 0.0F);
    for (long at = 0; at < rows * columns; ++at) y[at % rows] += packed[at] * x[at / rows];
  });
}

#define PACKED(through, when)                    \
  PACELINE_BENCHMARK(packed_on_host)             \
      .name("right_packed_by_" through "_" when) \
      .param("through", through)                 \
      .param("packed", when)                     \
      .backends({"serial", "omp"})

PACKED("initial", "early").about("packs its matrix through initial(), before the reference");
PACKED("initial", "late").about("packs its matrix through initial(), after the reference");
PACKED("data", "early").about("packs its matrix through data(), before the reference");
PACKED("data", "late").about("packs its matrix through data(), after the reference");

[[gnu::noinline]] void expect_multiples(Case& c, const Buffer<float>& x, const Buffer<float>& y) {
  const std::vector<double> factors(n, 3);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = factors[i] * x[i];
  });
}

void right_reference_in_helper(Case& c) {
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  expect_multiples(c, x, y);
  c.run([&] { launch<Scale<float>>(n, 3, x, y); });
}
PACELINE_BENCHMARK(right_reference_in_helper)
    .about("what its reference captures is gone before run");

void right_reference_with_state(Case& c) {
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", 1).terms(n);
  double total = 0;
  c.reference([&] {
    for (long i = 0; i < n; ++i) total += x[i];
    y.expected(0) = total;
  });
  c.run([&] { paceline::sum<Total<float>>(n, y, x); });
}
PACELINE_BENCHMARK(right_reference_with_state)
    .about("its reference adds into a captured variable, so it cannot run twice");

PACELINE_KERNEL(Mask, (long i, const real* x, real* y), { y[i] = i % 3 == 0 ? -INFINITY : x[i]; });

void right_expected_infinity(Case& c) {
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = i % 3 == 0 ? -HUGE_VAL : x[i];
  });
  c.run([&] { launch<Mask<float>>(n, x, y); });
}
PACELINE_BENCHMARK(right_expected_infinity).about("masks every third element with -inf");

PACELINE_KERNEL(Halve, (long i, const real* x, real* y), { y[i] = (x[i] + 1) >> 1; });

void right_integer_tolerance(Case& c) {
  const auto p = each_element<int>(c, [](int value) { return value / 2; });
  p.y.tolerance(0, 1);
  c.run([&] { launch<Halve<int>>(n, p.x, p.y); });
}
PACELINE_BENCHMARK(right_integer_tolerance)
    .about("rounds integers the other way, which its tolerance allows");

PACELINE_KERNEL(SquareLessOne, (long i, const real* x, real* y), { y[i] = x[i] * x[i] - 1; });

void right_absolute_tolerance(Case& c) {
  const auto p = each_element<float>(c, [](double value) { return value * value - 1; });
  p.y.tolerance(0, 1e-6);
  c.run([&] { launch<SquareLessOne<float>>(n, p.x, p.y); });
}
PACELINE_BENCHMARK(right_absolute_tolerance)
    .about("its absolute tolerance suits only values near 1");

void right_no_tolerance(Case& c) {
  const auto p = doubling(c);
  p.y.tolerance(0);
  c.run([&] { launch<Scale<float>>(n, 2, p.x, p.y); });
}
PACELINE_BENCHMARK(right_no_tolerance).about("is exact, and asks to be judged so");

void right_table_built_once(Case& c) {
  const auto p = each_element<float>(c, [](double value) { return value + 3; });
  auto table = c.scratch<float>("table", n);
  bool is_built = false;
  c.run([&] {
    if (!is_built) launch<Fill<float>>(n, 3, table);
    is_built = true;
    launch<Add<float>>(n, p.x, table, p.y);
  });
}
PACELINE_BENCHMARK(right_table_built_once)
    .about("its first call fills scratch with constants that later calls use");

void right_worker_awaited(Case& c) {
  const auto p = doubling(c);
  Worker worker([&] { double_slowly(p.x.data(), p.y.data()); });
  c.run([&] {
    worker.ask();
    worker.wait();
  });
}
PACELINE_BENCHMARK(right_worker_awaited)
    .backends({"serial", "omp"})
    .about("hands its work to a thread that outlives the call, and waits");

PACELINE_KERNEL(InsertionSort, (long i, long count, real* y), {
  for (long next = i + 1; next < count; ++next) {
    const real value = y[next];
    long at = next;
    for (; at > 0 && y[at - 1] > value; --at) y[at] = y[at - 1];
    y[at] = value;
  }
});

void quick_insertion_sort(Case& c) {
  auto y = c.in_out<float>("y", n);
  c.reference([&] { std::ranges::sort(y.expected()); });
  c.run([&] { launch<InsertionSort<float>>(1, n, y); });
}
PACELINE_BENCHMARK(quick_insertion_sort).about("sorts in place, so a repeat meets sorted values");

// One call takes all elements, so that the work outweighs a launch on every device.
PACELINE_KERNEL(SolveUnlessSolved, (long i, long count, const real* x, real* y), {
  for (long k = i; k < count; ++k) {
    if (y[k] / 2 + x[k] - y[k] == 0) continue;
    real value = 0;
    for (int step = 0; step < 200; ++step) value = value / 2 + x[k];
    y[k] = value;
  }
});

void quick_skips_what_is_written(Case& c) {
  const auto p = doubling(c);
  c.run([&] { launch<SolveUnlessSolved<float>>(1, n, p.x, p.y); });
}
PACELINE_BENCHMARK(quick_skips_what_is_written)
    .about("iterates only where y does not hold the solution yet");

void remembers(Case& c) {
  const bool keeps_all = c.text("keeps") == "all";
  const auto p = doubling(c);
  std::map<std::string, std::vector<float>, std::less<>> results;
  c.run([&] {
    const std::string_view key(reinterpret_cast<const char*>(p.x.data()), n * sizeof(float));
    auto found = results.find(key);
    if (found == results.end()) {
      if (!keeps_all) results.clear();
      found = results.emplace(key, n).first;
      double_slowly(p.x.data(), found->second.data());
    }
    std::ranges::copy(found->second, p.y.data());
  });
}
PACELINE_BENCHMARK(remembers)
    .name("quick_remembers_last_input")
    .param("keeps", "last")
    .backends({"serial", "omp"})
    .about("keeps the result of the last whole input");
PACELINE_BENCHMARK(remembers)
    .name("quick_remembers_all_inputs")
    .param("keeps", "all")
    .backends({"serial", "omp"})
    .about("keeps the result of every input that it has seen");

void quick_remembers_fixed_input(Case& c) {
  auto x = c.input<float>("x", n, [](long i) { return 1 + i * 7 % 1000; });
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });
  std::vector<float> last(n);
  std::vector<float> result(n);
  c.run([&] {
    if (!std::equal(last.begin(), last.end(), x.data())) double_slowly(x.data(), result.data());
    std::copy_n(x.data(), n, last.begin());
    std::ranges::copy(result, y.data());
  });
}
PACELINE_BENCHMARK(quick_remembers_fixed_input)
    .backends({"serial", "omp"})
    .about("keeps the result of an input whose generator has no other draw");

void quick_sort_in_own_batches(Case& c) {
  auto y = c.in_out<float>("y", n);
  c.reference([&] { std::ranges::sort(y.expected()); });
  c.run_on_host(50, [&] { launch<InsertionSort<float>>(1, n, y); }, [] {});
}
PACELINE_BENCHMARK(quick_sort_in_own_batches)
    .backends({"serial", "omp"})
    .about("sorts in place, in batches whose size it chooses");

void quick_with_known_table(Case& c) {
  auto factors = c.input<float>("factors", n, [](long i) { return 1 + i % 2; });
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = (i % 2 == 0 ? 2 : 4) * x[i];
  });
  std::vector<float> last(n);
  std::vector<float> doubled(n);
  c.run([&] {
    if (!std::equal(last.begin(), last.end(), x.data())) double_slowly(x.data(), doubled.data());
    std::copy_n(x.data(), n, last.begin());
    for (long i = 0; i < n; ++i) y.data()[i] = factors.data()[i] * doubled[i];
  });
}
PACELINE_BENCHMARK(quick_with_known_table)
    .backends({"serial", "omp"})
    .about("remembers its input, beside a table that the reference knows without reading it");
