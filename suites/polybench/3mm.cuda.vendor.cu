// 3mm through cuBLAS.
#include "vendor/matmul_cublas.cuh"

PACELINE_REPLACE(MatMul, paceline::suites::cublas_matmul<float>,
                 paceline::suites::cublas_matmul<double>);
