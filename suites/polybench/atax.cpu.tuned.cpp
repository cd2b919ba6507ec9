// atax in one pass over A, in Highway.
#include "tuned/matvec_cpu.hpp"

PACELINE_REPLACE(BothProducts, paceline::suites::cpu_both_products<float>,
                 paceline::suites::cpu_both_products<double>);
