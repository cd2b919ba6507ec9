// A noisy neighbour: on every core, random bursts of arithmetic or memory traffic, with random
// rests in between. It is busy for half of the time, and ends when its stdin closes.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

namespace {

using Seconds = std::chrono::duration<double>;

[[noreturn]] void disturb() {
  std::minstd_rand chance(std::random_device{}());
  std::exponential_distribution<double> length(1 / 0.15);
  std::vector<unsigned long> memory(16 << 20);
  volatile unsigned long* cells = memory.data();
  for (std::size_t at = 0;;) {
    const std::size_t stride = chance() % 2 == 0 ? 8 : 0;
    const auto end = std::chrono::steady_clock::now() + Seconds(length(chance));
    while (std::chrono::steady_clock::now() < end) {
      for (int i = 0; i < 10'000; ++i) {
        at = (at + stride) % memory.size();
        cells[at] = cells[at] * 3 + 1;
      }
    }
    std::this_thread::sleep_for(Seconds(length(chance)));
  }
}

}  // namespace

int main() {
  for (unsigned core = 0; core < std::thread::hardware_concurrency(); ++core) {
    std::thread(disturb).detach();
  }
  while (std::getchar() != EOF) {
  }
  std::quick_exit(0);
}
