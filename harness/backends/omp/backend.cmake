target_sources(paceline_omp PRIVATE "${CMAKE_CURRENT_LIST_DIR}/device.cpp")
# Where an offload compiler is installed, g++ would otherwise start it for every program.
target_compile_options(paceline_omp PUBLIC -fopenmp $<$<CXX_COMPILER_ID:GNU>:-foffload=disable>)
target_link_options(paceline_omp PUBLIC -fopenmp $<$<CXX_COMPILER_ID:GNU>:-foffload=disable>)
