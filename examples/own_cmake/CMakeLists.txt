# A project that builds its benchmarks itself:
#   cmake -S . -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build
#   paceline run build/sum_bench
cmake_minimum_required(VERSION 3.25)
project(sums LANGUAGES CXX)

set(PACELINE_URL "" CACHE STRING "paceline's git repository, where it is not installed")
set(PACELINE_TAG main CACHE STRING "Its revision")
if(PACELINE_URL)
  include(FetchContent)
  FetchContent_Declare(paceline GIT_REPOSITORY "${PACELINE_URL}" GIT_TAG "${PACELINE_TAG}")
  FetchContent_MakeAvailable(paceline)
else()
  find_package(paceline 0.1 REQUIRED)
endif()

add_library(sums sums.cpp)

paceline_add_benchmark(sum_bench sum_bench.cpp LIBRARIES sums)
