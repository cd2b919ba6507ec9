// sneaker's two phases: `futhark bench` into result-BACKEND.bench files, and those into CSV.
#pragma once

#include <functional>

#include "request/console.hpp"

namespace paceline {

struct SneakerRequest {
  std::string program;
  Strings backends;
  Strings bench_arguments;
  std::size_t argument = 0;  // that gives n
};

enum class SneakerOutcome { all_ran, some_failed, none_started };

// Goes on past a back end that fails. If none starts, earlier result files stay as they are.
SneakerOutcome run_sneaker_benchmarks(
    const SneakerRequest& request, Console& console,
    const std::function<void(const std::string& backend)>& on_start);

// A missing file gives a warning and an empty column.
std::string sneaker_csv(const SneakerRequest& request, Console& console);

}  // namespace paceline
