// The work of `paceline calibrate`: chains whose length, and so whose time, rises by exactly
// `extra` percent.
#include <cstdint>
#include <paceline/paceline.hpp>

namespace {

long steps_of(paceline::Case& c) {
  return c.param("steps") / 100 * (100 + c.param("extra"));
}

void arithmetic(paceline::Case& c) {
  const long steps = steps_of(c);
  paceline::Random random = c.random("chain");
  std::uint64_t state = random();
  c.run([&] {
    std::uint64_t value = state;
    for (long step = 0; step < steps; ++step) value = (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9;
    state = value;
  });
}

// Each load gives the place of the next, in a table that is larger than the first cache.
void memory(paceline::Case& c) {
  constexpr long size = 1 << 15;
  const long steps = steps_of(c);
  auto next = c.input<std::uint32_t>("next", size, [](long i) { return (i * 7621 + 1) % size; });
  std::uint32_t place = 0;
  c.run([&] {
    const std::uint32_t* table = next.data();
    std::uint32_t at = place;
    for (long step = 0; step < steps; ++step) at = table[at];
    place = at;
  });
}

}  // namespace

PACELINE_BENCHMARK(arithmetic).param("steps", {5'000, 50'000}).param("extra", 0);
PACELINE_BENCHMARK(memory).param("steps", {5'000, 50'000}).param("extra", 0);
