find_package(GTest REQUIRED)
include(GoogleTest)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(paceline_test_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
paceline_own_code(paceline_test_headers)
set_target_properties(paceline_test_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(paceline_test_headers PRIVATE -O0)
target_link_libraries(paceline_test_headers PRIVATE GTest::gmock fmt::fmt)
target_precompile_headers(paceline_test_headers PRIVATE <filesystem> <fstream> <fmt/format.h>
                          <gmock/gmock.h> <nlohmann/json.hpp>)

foreach(folder backends model stats process patterns formats protocol dependencies import drivers worker)
  paceline_test_folder(${folder} paceline_measuring)
endforeach()
foreach(folder net remote store suite projects analysis output request pipeline)
  paceline_test_folder(${folder} paceline_commands)
endforeach()
add_dependencies(pipeline_tests paceline_descriptions)

paceline_test_folder(check)
target_sources(check_tests PRIVATE ../harness/check/paired_times.cpp)
target_include_directories(check_tests PRIVATE ../harness)

set(harness_headers ../harness/include ../harness/backends/serial)

# The harness without its main function. tests/core/fake_device.cpp is its back end and its clock.
get_target_property(harness_sources paceline_core SOURCES)
list(FILTER harness_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(harness_under_test STATIC ${harness_sources})
target_include_directories(harness_under_test PUBLIC ../harness ${harness_headers})
target_compile_options(harness_under_test PUBLIC -O0 -fopenmp-simd)
target_link_libraries(harness_under_test PUBLIC Threads::Threads)
target_link_options(harness_under_test INTERFACE LINKER:--wrap=_ZNSt6chrono3_V212steady_clock3nowEv)
paceline_own_code(harness_under_test)
paceline_test_folder(core harness_under_test nlohmann_json::nlohmann_json)

set_source_files_properties(fuzz/matrices.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -fopenmp-simd)
paceline_test_folder(fuzz paceline_commands)
target_include_directories(fuzz_tests PRIVATE ${harness_headers})
if(PACELINE_FUZZ OR PACELINE_LINT)
  add_executable(fuzzer fuzz/main.cpp fuzz/matrices.cpp fuzz/parsers.cpp)
  target_include_directories(fuzzer PRIVATE . ${harness_headers})
  target_link_libraries(fuzzer PRIVATE paceline_commands -fsanitize=fuzzer)
  paceline_own_code(fuzzer)
endif()

set(PACELINE_SHARED_BUILDS "${CMAKE_CURRENT_BINARY_DIR}/shared-builds" CACHE PATH
    "Where tests keep the benchmarks that they build")

# These run the built program.
foreach(folder commands repository elsewhere endurance)
  paceline_test_folder(${folder} paceline_commands)
  add_dependencies(${folder}_tests paceline)
  target_compile_definitions(${folder}_tests PRIVATE PACELINE_PROGRAM="$<TARGET_FILE:paceline>"
                             PACELINE_SHARED_BUILDS="${PACELINE_SHARED_BUILDS}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/run_alone.cmake")

add_library(simulated_nvml SHARED benchmarks/simulated_nvml.cpp)
set_target_properties(simulated_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY simulated-driver)
paceline_own_code(simulated_nvml)

add_executable(gpu_user benchmarks/gpu_user.cpp)
target_link_libraries(gpu_user PRIVATE simulated_nvml)
# A command's folder is watched, so it must not hold the builds of other tests.
set_target_properties(gpu_user PROPERTIES RUNTIME_OUTPUT_DIRECTORY gpu-user)
paceline_own_code(gpu_user)

add_executable(simulated_gpu benchmarks/simulated_gpu.cpp)
target_include_directories(simulated_gpu PRIVATE ../harness ${harness_headers})
target_link_libraries(simulated_gpu PRIVATE paceline_core simulated_nvml)
target_compile_options(simulated_gpu PRIVATE -fopenmp-simd)
paceline_own_code(simulated_gpu)
add_dependencies(commands_tests gpu_user simulated_gpu)
target_compile_definitions(commands_tests PRIVATE
                           PACELINE_SIMULATED_GPU="$<TARGET_FILE:simulated_gpu>"
                           PACELINE_SIMULATED_NVML="$<TARGET_FILE:simulated_nvml>"
                           PACELINE_GPU_USER="$<TARGET_FILE:gpu_user>")
