// No work at all: what is left is the harness's cost for each call in a batch.
#include <paceline/paceline.hpp>

void empty(paceline::Case& c) {
  c.run([] {});
}

PACELINE_BENCHMARK(empty);
