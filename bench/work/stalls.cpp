// `stalls EVERY` does about 0.3 ms of arithmetic, and prints how long that took. One call in EVERY
// does so much more that the mean doubles. With 0, none does.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char** argv) {
  const long every = argc > 1 ? std::atol(argv[1]) : 0;
  const bool stalls = every > 0 && std::random_device()() % every == 0;
  const long steps = 200'000 * (stalls ? every + 1 : 1);
  volatile unsigned long value = 1;
  const auto start = std::chrono::steady_clock::now();
  for (long i = 0; i < steps; ++i) value = (value ^ (value >> 29)) * 0xbf58476d1ce4e5b9;
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  std::printf("took %.3f us\n", taken.count());
}
