cmake_minimum_required(VERSION 3.25)
project(paceline VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Checked benchmarks for CPU and GPU code")

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "paceline runs on Linux (WSL2 included), not on ${CMAKE_SYSTEM_NAME}")
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(PACELINE_TESTS "Build the tests" OFF)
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
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(SQLiteCpp REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(PACELINE_YAML yaml REQUIRED)

include(cmake/suites.cmake)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/manifests" "${PROJECT_BINARY_DIR}/share/paceline/manifests" SYMBOLIC)
install(DIRECTORY manifests DESTINATION "${CMAKE_INSTALL_DATADIR}/paceline")
add_subdirectory(src)

if(PACELINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
