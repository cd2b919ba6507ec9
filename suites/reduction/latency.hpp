// The set-up, reference and sizes that the three forms of a short sum share.
#pragma once

#include <array>
#include <paceline/paceline.hpp>
#include <stdexcept>
#include <string>

#include "chain.hpp"
#include "reassociation.hpp"

namespace paceline::suites {

struct SumForm {
  long rows = 1;
  bool loads_start = false;
};

template <typename Real>
void expect_chains(Buffer<Real> results, const std::array<long, buffer_count>& sums) {
  for (long chain = 0; chain < results.size() / chain_steps; ++chain) {
    long buffer = chain % buffer_count;
    for (long step = 0; step < chain_steps; ++step) {
      results.expected(chain * chain_steps + step) = static_cast<Real>(sums.at(buffer));
      buffer = next_buffer(sums.at(buffer), step);
    }
  }
}

// One chain for each thread. Times, bytes and operations are those of one call in one chain.
template <typename Kernel>
void time_chains(Case& c, SumForm form) {
  using Real = typename Kernel::Real;
  constexpr long longest = 100'000;  // 8 rows of 15s stay below 2^24, where float is exact
  const long n = c.param("n");
  if (n < 1 || n > longest) {
    throw std::runtime_error("n=" + std::to_string(n) + " is no short sum; choose 1 to " +
                             std::to_string(longest));
  }
  const long count = form.rows * n;
  const long pitch = (count + line_values - 1) / line_values * line_values;
  const auto small = [](Random& random) { return random.integer(0, 15); };
  auto buffers = c.input<Real>("buffers", buffer_count * pitch, small);
  auto starts = c.input<Real>("starts", buffer_count, small);
  auto results = c.output<Real>("results", threads() * chain_steps).tolerance(0);
  const long terms = count + (form.loads_start ? 1 : 0);
  c.calls(chain_steps);
  c.bytes(terms * sizeof(Real));
  c.flops(count);

  c.reference([&] {
    std::array<long, buffer_count> sums{};
    for (long buffer = 0; buffer < buffer_count; ++buffer) {
      long& sum = sums.at(buffer);
      if (form.loads_start) sum = static_cast<long>(starts[buffer]);
      for (long i = 0; i < count; ++i) sum += static_cast<long>(buffers[buffer * pitch + i]);
    }
    expect_chains(results, sums);
  });
  const long chains = threads();
  c.run([&] { launch<Kernel>(chains, n, pitch, buffers, starts, results); });
}

}  // namespace paceline::suites

#define REDUCTION_SIZES                                                                         \
  size("mini", {{"n", 12}})                                                                     \
      .size("small", {{"n", {12, 44}}})                                                         \
      .size("medium", {{"n", {12, 32, 44, 200}}})                                               \
      .size("large",                                                                            \
            {{"n", {4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60, 64, 200, 1000}}}) \
      .default_size("medium")
