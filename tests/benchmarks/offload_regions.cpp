// Runs the target regions that g++ gets on the host, as devices of several shapes would. It is
// linked with --wrap=GOMP_target_ext, to count the variables that libgomp would allocate memory
// for.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "paceline_backend.hpp"

namespace {

namespace backend = paceline::backend;

std::size_t variables = 0;

struct Mark {
  static void body(long i, long j, int* marks) { marks[3 * i + j] += 1; }
};

struct Index {
  static long body(long i, long offset) { return i + offset; }
};

int wrong_results(long rows) {
  std::vector<int> marks(3 * rows + 1);
  backend::launch<Mark, 2>({1, rows, 3}, marks.data());
  long total = -1;
  backend::sum<Index>(rows, &total, 1L);
  const bool is_covered = std::ranges::count(marks, 1) == 3 * rows && marks.back() == 0;
  return (is_covered ? 0 : 1) + (total == rows * (rows + 1) / 2 ? 0 : 1);
}

}  // namespace

extern "C" {
using Region = void(int, void (*)(void*), std::size_t, void**, std::size_t*, unsigned short*,
                    unsigned, void**, void**);
Region __real_GOMP_target_ext;

void __wrap_GOMP_target_ext(int device, void (*body)(void*), std::size_t count, void** addresses,
                            std::size_t* sizes, unsigned short* kinds, unsigned flags,
                            void** depends, void** arguments) {
  variables += count;
  __real_GOMP_target_ext(device, body, count, addresses, sizes, kinds, flags, depends, arguments);
}
}

int main() {
  int wrong = 0;
  std::size_t of_launches = 0;
  for (const long multiprocessors : {0, 7, 700}) {
    backend::count_workers(multiprocessors, 16);
    variables = 0;
    for (const long rows : {0, 1, 33, 9'001, 100'003}) wrong += wrong_results(rows);
    of_launches += variables;
  }
  std::printf("%d wrong, %zu variables\n", wrong, of_launches);
}
