// atax in one pass over A, in CUDA C++.
#include "tuned/matvec_cuda.cuh"

PACELINE_REPLACE(BothProducts, paceline::suites::cuda_both_products<float>,
                 paceline::suites::cuda_both_products<double>);
