// 3mm through the matrix product in Highway.
#include "tuned/matmul_cpu.hpp"

PACELINE_REPLACE(MatMul, paceline::suites::cpu_matmul<float>, paceline::suites::cpu_matmul<double>);
