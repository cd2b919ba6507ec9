// 3mm through the matrix product in CUDA C++.
#include "tuned/matmul_cuda.cuh"

PACELINE_REPLACE(MatMul, paceline::suites::cuda_matmul<float>,
                 paceline::suites::cuda_matmul<double>);
