# For find_package(paceline). It lies in share/paceline/cmake.
include("${CMAKE_CURRENT_LIST_DIR}/../harness/add_benchmark.cmake")
