# PACELINE_OFFLOAD_FLAGS names the target, in the compiler's own way. Unless it or the flags name
# one, g++ builds for an NVIDIA GPU, and clang for the CPU.
if(NOT DEFINED PACELINE_OFFLOAD_FLAGS AND NOT CMAKE_CXX_FLAGS MATCHES "-foffload=|-fopenmp-targets|--offload-arch")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # CUDA 13 refuses g++ 12's default architecture. In a simd loop, g++ joins sin(x) and cos(x)
    # into one call whose result the whole warp shares.
    set(PACELINE_OFFLOAD_FLAGS -foffload=nvptx-none -foffload-options=nvptx-none=-misa=sm_80
        -foffload-options=nvptx-none=-fdisable-tree-sincos -foffload-options=-lm)
  else()
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -dumpmachine OUTPUT_VARIABLE host
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(PACELINE_OFFLOAD_FLAGS "-fopenmp-targets=${host}")
  endif()
endif()

target_sources(paceline_omp-target PRIVATE "${CMAKE_CURRENT_LIST_DIR}/device.cpp")
target_compile_options(paceline_omp-target PUBLIC -fopenmp ${PACELINE_OFFLOAD_FLAGS})
target_link_options(paceline_omp-target PUBLIC -fopenmp ${PACELINE_OFFLOAD_FLAGS})

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_sources(paceline_omp-target PRIVATE "${CMAKE_CURRENT_LIST_DIR}/libgomp_regions.cpp")
  target_link_options(paceline_omp-target PUBLIC -no-pie)
  # Without it, g++ 12's nvptx compiler crashes on a kernel that has a local array.
  target_compile_options(paceline_omp-target PUBLIC -fstack-reuse=none)
  # Ubuntu's g++ hardens code by default, and hands that on to GPU compilers, which refuse it.
  set(unhardened -fcf-protection=none -fno-stack-protector -fno-stack-clash-protection)
  target_compile_options(paceline_omp-target PUBLIC ${unhardened})
  target_link_options(paceline_omp-target PUBLIC ${unhardened})
else()
  # clang's offload runtime is beside the compiler, and not where the loader looks.
  file(REAL_PATH "${CMAKE_CXX_COMPILER}" compiler)
  cmake_path(GET compiler PARENT_PATH compiler_folder)
  target_link_options(paceline_omp-target PUBLIC "LINKER:-rpath,${compiler_folder}/../lib")
endif()
