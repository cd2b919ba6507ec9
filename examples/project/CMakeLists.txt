cmake_minimum_required(VERSION 3.16)
project(numbers LANGUAGES CXX)

option(BUILD_BENCHMARKS "Build the benchmarks" OFF)

add_library(numbers src/numbers.cpp)
target_include_directories(numbers PUBLIC src)
target_compile_features(numbers PUBLIC cxx_std_17)

if(BUILD_BENCHMARKS)
  find_package(benchmark REQUIRED)
  add_executable(parse_bench bench/parse_bench.cpp)
  target_link_libraries(parse_bench PRIVATE numbers benchmark::benchmark)
endif()
