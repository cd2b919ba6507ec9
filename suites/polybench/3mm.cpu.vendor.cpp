// 3mm through OpenBLAS.
#include "vendor/matmul_openblas.hpp"

PACELINE_REPLACE(MatMul, paceline::suites::openblas_matmul<float>,
                 paceline::suites::openblas_matmul<double>);
