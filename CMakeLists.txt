cmake_minimum_required(VERSION 3.25)
project(paceline VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Checked benchmarks for CPU and GPU code")

# A project that fetches paceline gets paceline_add_benchmark(), which needs no package.
if(NOT PROJECT_IS_TOP_LEVEL)
  include(harness/add_benchmark.cmake)
  return()
endif()

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "paceline runs on Linux (WSL2 included), not on ${CMAKE_SYSTEM_NAME}")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(PACELINE_TESTS "Build the tests" OFF)
option(PACELINE_LINT "Describe all code to clang-tidy" OFF)
option(PACELINE_SANITIZE "Build under AddressSanitizer and UBSan" OFF)
option(PACELINE_FUZZ "Build for libFuzzer, with clang" OFF)
option(PACELINE_UNITY "Compile each folder as one unit: a faster first build" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(cmake/folders.cmake)

find_package(Threads REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED) # for CURLOPT_PROTOCOLS_STR
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(SQLiteCpp REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(PACELINE_RE2 re2 REQUIRED)
find_library(PACELINE_YAML yaml REQUIRED)

include(cmake/suites.cmake)
include(cmake/web.cmake)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/manifests" "${PROJECT_BINARY_DIR}/share/paceline/manifests" SYMBOLIC)
install(DIRECTORY manifests DESTINATION "${CMAKE_INSTALL_DATADIR}/paceline")
add_subdirectory(src)

if(PACELINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PACELINE_LINT)
  include(cmake/lint.cmake)
endif()
