# The project must have enabled the CUDA language. CMake 3.25.1 has no cuda_std_20 for nvcc.
set_target_properties(paceline_cuda PROPERTIES PACELINE_LANGUAGE CUDA PACELINE_EXTENSION .cu)
target_sources(paceline_cuda PRIVATE "${CMAKE_CURRENT_LIST_DIR}/device.cu")
target_compile_options(paceline_cuda PUBLIC
                       "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr>")
