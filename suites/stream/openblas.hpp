// How the stream benchmarks call OpenBLAS. It runs scopy, dcopy and sdot on one thread whatever it
// is told, so each of the case's threads calls it for its own share.
#pragma once

#include <cblas.h>

#include <algorithm>

#include "shares.hpp"

namespace paceline::suites {

[[maybe_unused]] static const bool openblas_is_serial = (openblas_set_num_threads(1), true);

// Calls `work(begin, count)` for pieces of at most `most` elements: OpenBLAS counts in int.
template <typename Work>
void for_pieces(long begin, long count, long most, Work work) {
  for (long done = 0; done < count; done += most) {
    work(begin + done, static_cast<blasint>(std::min(most, count - done)));
  }
}

}  // namespace paceline::suites
