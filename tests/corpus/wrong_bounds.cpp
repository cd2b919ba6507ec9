// Wrong kernels that step one element outside an array, and launches of a negative size.
#include "kernels.hpp"
#include "problems.hpp"

using namespace corpus;

PACELINE_KERNEL(Put, (long i, long at, real value, real* y), { y[at + i] = value; });

// All of y is right, and a zero lands at index `at` of y.
template <typename T>
void stray_write(Case& c) {
  const long at = c.param("at");
  const auto p = doubling<T>(c);
  c.run([&] {
    launch<Scale<T>>(n, 2, p.x, p.y);
    launch<Put<T>>(1, at, 0, p.y);
  });
}
PACELINE_BENCHMARK(stray_write, float)
    .name("wrong_write_past_output")
    .param("at", n)
    .about("pads y with a zero that it has no room for");
PACELINE_BENCHMARK(stray_write, double)
    .name("wrong_write_before_output")
    .param("at", -1)
    .about("clears a halo that y does not have");
PACELINE_BENCHMARK(stray_write, int)
    .name("wrong_write_past_integers")
    .param("at", n)
    .about("ends n integers with a zero at index n");
PACELINE_BENCHMARK(stray_write, uint8_t)
    .name("wrong_write_past_bytes")
    .param("at", n)
    .about("ends n bytes with a zero at index n");

void wrong_one_call_too_many(Case& c) {
  const auto p = each_element<float>(c, [](double value) { return value; });
  c.run([&] { launch<Scale<float>>(n + 1, 1, p.x, p.y); });
}
PACELINE_BENCHMARK(wrong_one_call_too_many).about("copies what lies past x to the place past y");

void wrong_update_past_in_out(Case& c) {
  auto y = c.in_out<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = -y[i];
  });
  c.run([&] { launch<Scale<float>>(n + 1, -1, y, y); });
}
PACELINE_BENCHMARK(wrong_update_past_in_out).about("negates n + 1 elements in place");

void wrong_sentinel_past_input(Case& c) {
  const auto p = doubling<int>(c);
  c.run([&] {
    launch<Put<int>>(1, n, -1, p.x);
    launch<Scale<int>>(n, 2, p.x, p.y);
  });
}
PACELINE_BENCHMARK(wrong_sentinel_past_input).about("puts a sentinel behind the input");

PACELINE_KERNEL(Stage, (long i, long shift, const real* x, real* staged),
                { staged[i + shift] = x[i]; });
PACELINE_KERNEL(DoubleStaged, (long i, long shift, const real* staged, real* y),
                { y[i] = 2 * staged[i + shift]; });

// What it writes outside the scratch it reads back, so y is right.
template <typename T>
void shifted_scratch(Case& c) {
  const long shift = c.param("shift");
  const auto p = doubling<T>(c);
  auto staged = c.scratch<T>("workspace", n);
  c.run([&] {
    launch<Stage<T>>(n, shift, p.x, staged);
    launch<DoubleStaged<T>>(n, shift, staged, p.y);
  });
}
PACELINE_BENCHMARK(shifted_scratch, float)
    .name("wrong_write_past_scratch")
    .param("shift", 1)
    .about("counts its scratch from 1");
PACELINE_BENCHMARK(shifted_scratch, int)
    .name("wrong_write_before_scratch")
    .param("shift", -1)
    .about("counts its scratch from -1");

PACELINE_KERNEL(AddNeighbour, (long i, long shift, const real* x, real* y),
                { y[i] = x[i] + x[i + shift]; });

// A neighbour outside the array counts as zero, which is what new memory often holds.
template <typename T>
Problem<T> neighbour_sums(Case& c, long shift) {
  auto x = c.input<T>("x", n);
  auto y = c.output<T>("y", n);
  c.reference([=] {
    for (long i = 0; i < n; ++i) {
      y.expected(i) = x[i] + (i + shift >= 0 && i + shift < n ? x[i + shift] : 0);
    }
  });
  return {x, y};
}

template <typename T>
void stray_read(Case& c) {
  const long shift = c.param("shift");
  const auto p = neighbour_sums<T>(c, shift);
  c.run([&] { launch<AddNeighbour<T>>(n, shift, p.x, p.y); });
}
PACELINE_BENCHMARK(stray_read, float)
    .name("wrong_read_past_input")
    .param("shift", 1)
    .about("a stencil without its right edge");
PACELINE_BENCHMARK(stray_read, double)
    .name("wrong_read_before_input")
    .param("shift", -1)
    .about("a stencil without its left edge");
PACELINE_BENCHMARK(stray_read, int)
    .name("wrong_read_past_integers")
    .param("shift", 1)
    .about("a stencil on integers without its right edge");
PACELINE_BENCHMARK(stray_read, long)
    .name("wrong_read_before_integers")
    .param("shift", -1)
    .about("a stencil on integers without its left edge");

void wrong_read_past_scratch(Case& c) {
  const auto p = neighbour_sums<float>(c, 1);
  auto staged = c.scratch<float>("workspace", n);
  c.run([&] {
    launch<Scale<float>>(n, 1, p.x, staged);
    launch<AddNeighbour<float>>(n, 1, staged, p.y);
  });
}
PACELINE_BENCHMARK(wrong_read_past_scratch).about("a stencil on scratch that has no halo");

PACELINE_KERNEL(Maximum, (long i, long count, const real* x, real* y), {
  real top = x[0];
  for (long k = 1; k < count; ++k) top = x[k] > top ? x[k] : top;
  y[i] = top;
});

// The comparison drops a NaN, and any small value.
void wrong_maximum_reads_past(Case& c) {
  const auto p = row_maxima<float>(c, 1, n);
  c.run([&] { launch<Maximum<float>>(1, n + 1, p.x, p.y); });
}
PACELINE_BENCHMARK(wrong_maximum_reads_past).about("takes the maximum of n + 1 elements");

PACELINE_SUM(Masked, (long i, long count, const real* x), { return x[i] * (real)(i < count); });

void wrong_masked_read_past(Case& c) {
  const auto p = row_sums(c, 1, n);
  c.run([&] { paceline::sum<Masked<float>>(n + 1, p.y, n, p.x); });
}
PACELINE_BENCHMARK(wrong_masked_read_past).about("reads past x, and multiplies that by zero");

void failed_negative_tail(Case& c) {
  const auto p = doubling(c);
  const long whole_tiles = (n + 255) / 256 * 256;
  c.run([&] {
    launch<Scale<float>>(n, 2, p.x, p.y);
    launch<Scale<float>>(n - whole_tiles, 2, p.x, p.y);
  });
}
PACELINE_BENCHMARK(failed_negative_tail)
    .about("rounds its tiles up, so their tail has a negative size");

void failed_two_negative_extents(Case& c) {
  const auto p = row_sums(c);
  c.run([&] {
    launch<Fill<float>>(rows, 0, p.y);
    launch<AddToRows<float>>({-rows, -columns}, columns, p.x, p.y);
  });
}
PACELINE_BENCHMARK(failed_two_negative_extents)
    .about("both extents are negative, and their product is not");
