# PACELINE_OFFLOAD_FLAGS names the target, in the compiler's own way.
target_sources(paceline_omp-target PRIVATE "${CMAKE_CURRENT_LIST_DIR}/device.cpp")
target_compile_options(paceline_omp-target PUBLIC -fopenmp ${PACELINE_OFFLOAD_FLAGS})
target_link_options(paceline_omp-target PUBLIC -fopenmp ${PACELINE_OFFLOAD_FLAGS}
                    $<$<CXX_COMPILER_ID:GNU>:-no-pie>)
