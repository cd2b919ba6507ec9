// All that a benchmark file needs.
#pragma once

#include "paceline/benchmark.hpp"
#include "paceline/case.hpp"
#include "paceline/kernel.hpp"
#include "paceline/launch.hpp"
#include "paceline/loop_kernel.hpp"
