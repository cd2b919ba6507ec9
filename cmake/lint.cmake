# Puts the code that only a workdir compiles into the compilation database, for clang-tidy. CUDA and
# SYCL sources need their own compilers, so only their format is checked.

set(PACELINE_OFFLOAD_FLAGS "")
foreach(backend omp omp-target opencl)
  paceline_add_backend(${backend})
  add_library(lint_${backend} OBJECT tests/benchmarks/features.cpp)
  target_link_libraries(lint_${backend} PRIVATE paceline_${backend})
endforeach()

# Some headers of harness/core are for the back ends, and compile alone only beside one.
target_include_directories(paceline_core PRIVATE harness/backends/serial)

file(GLOB programs examples/*.cpp examples/own_cmake/*.cpp examples/project/*/*.cpp bench/work/*.cpp harness/*.cpp
     tests/benchmarks/crowded.cpp tests/benchmarks/faults.cpp tests/benchmarks/own_threads.cpp
     tests/benchmarks/scattered.cpp
     tests/benchmarks/set_ups.cpp tests/benchmarks/undefined.cpp tests/benchmarks/weak_checks.cpp tests/corpus/*.cpp)
add_library(lint_programs OBJECT ${programs})
target_include_directories(lint_programs PRIVATE examples/project/src)
target_link_libraries(lint_programs PRIVATE paceline_serial)

file(GLOB variants suites/*/*.cpu.*.cpp)
foreach(variant IN LISTS variants)
  cmake_path(GET variant PARENT_PATH folder)
  set_source_files_properties("${variant}" PROPERTIES INCLUDE_DIRECTORIES "${folder}")
endforeach()
add_library(lint_variants OBJECT ${variants})
target_compile_definitions(lint_variants PRIVATE PACELINE_VARIANT="lint" HWY_COMPILE_ONLY_STATIC)
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(lint_variants PRIVATE paceline_omp Eigen3::Eigen)

file(GLOB opencl_variants suites/*/*.opencl.*.cpp)
add_library(lint_opencl_variants OBJECT ${opencl_variants})
target_compile_definitions(lint_opencl_variants PRIVATE PACELINE_VARIANT="lint")
target_link_libraries(lint_opencl_variants PRIVATE paceline_opencl)
