target_sources(paceline_serial PRIVATE "${CMAKE_CURRENT_LIST_DIR}/device.cpp")
target_compile_options(paceline_serial PUBLIC -fopenmp-simd)
