# The project must have enabled the CUDA language. CMake 3.25.1 has no cuda_std_20 for nvcc.
target_sources(paceline_cuda PRIVATE "${CMAKE_CURRENT_LIST_DIR}/device.cu")
target_compile_options(paceline_cuda PUBLIC
                       "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr>")
