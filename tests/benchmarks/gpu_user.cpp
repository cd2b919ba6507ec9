// A program without the harness: `gpu_user GPU` works on that simulated GPU, and prints a cost that
// other work there doubles. Without an argument it loads the driver, but stays on the CPU.
#include <chrono>
#include <iostream>
#include <string>
#include <thread>

#include "simulated_nvml.hpp"

int main(int count, char** words) {
  constexpr double seconds = 0.3;
  const bool is_shared = count > 1 && simulate_stay(std::stoi(words[1]), seconds, 1, false);
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
  std::cout << "cost " << (is_shared ? 2 : 1) << '\n';
}
