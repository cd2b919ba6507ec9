#include "dropins/unibench/names.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace paceline {

const std::vector<UnibenchEntry>& unibench_entries() {
  static const std::vector<UnibenchEntry> entries{
      {"Polybench", "2DCONV", "Convolution in 2D", "polybench/2dconv", {"n=8192"}, 0.05},
      {"Polybench",
       "2MM",
       "Linear Algebra: 2 Matrix Multiplications (D=A.B; E=C.D)",
       "polybench/2mm",
       {"n=1024"},
       0.05},
      {"Polybench", "3DCONV", "Convolution in 3D", "polybench/3dconv", {"n=512"}, 0.5},
      {"Polybench", "3MM", "Three matrix products", "polybench/3mm", {"n=512"}, 0.05},
      {"Polybench", "ATAX", "A transposed times A x", "polybench/atax", {"m=8192", "n=8192"}, 0.5},
      {"Polybench", "BICG", "BiCGStab's products", "polybench/bicg", {"m=8192", "n=8192"}, 0.7},
      {"Polybench", "CORR", "Correlation", "polybench/correlation", {"m=1024", "n=1024"}, 1.05},
      {"Polybench", "COVAR", "Covariance", "polybench/covariance", {"m=2048", "n=2048"}, 1.05},
      {"Polybench", "FDTD-2D", "FDTD", "polybench/fdtd-2d", {"n=2048", "tmax=500"}, 10.05},
      {"Polybench", "GEMM", "Matrix product", "polybench/gemm", {"n=512"}, 0.05},
      {"Polybench",
       "GESUMMV",
       "Two matrices times a vector",
       "polybench/gesummv",
       {"n=8192"},
       0.05},
      {"Polybench", "GRAMSCHM", "QR", "polybench/gramschmidt", {"m=512", "n=512"}, 0.05},
      {"Polybench", "MVT", "A matrix and its transpose", "polybench/mvt", {"n=4096"}, 0.05},
      {"Polybench", "SYR2K", "Rank-2k update", "polybench/syr2k", {"m=2048", "n=2048"}, 0.05},
      {"Polybench", "SYRK", "Rank-k update", "polybench/syrk", {"m=1024", "n=1024"}, 0.05},
      {"Polybench", "SYRK_M", "Rank-k update", "polybench/syrk", {"m=1024", "n=1024"}, 0.05},
      {"Parboil", "mri-q", "MRI calibration", "parboil/mri-q", {}, 0.5},
      {"Parboil", "sgemm", "Dense matrix product", "parboil/sgemm", {}, 0.05},
      {"Parboil", "spmv", "Sparse matrix times a vector", "parboil/spmv", {}, 0.05},
      {"Parboil", "stencil", "Seven-point stencil", "parboil/stencil", {}, 0.05},
      {"Rodinia", "b+tree", "Look-ups in a B+ tree", "rodinia/b+tree", {}, 0.05, false},
      {"Rodinia", "backprop", "Training a neural network", "rodinia/backprop", {}, 0.05},
      {"Rodinia", "bfs", "Breadth-first search", "rodinia/bfs", {}, 0.05, false},
      {"Rodinia", "hotspot", "A chip's temperature", "rodinia/hotspot", {}, 0.05},
      {"Rodinia", "lud", "LU factors in blocks", "rodinia/lud", {}, 0.05},
      {"Rodinia", "nw", "Sequence alignment", "rodinia/nw", {}, 0.05, false},
      {"Rodinia", "srad", "Speckle reduction", "rodinia/srad", {}, 0.05},
      {"mgBench", "cholesky", "Cholesky factors", "polybench/cholesky", {"n=1000"}, 0.05},
      {"mgBench", "collinear-list", "Collinear", "mgbench/collinear-list", {"n=1024"}, 0.05, false},
      {"mgBench", "floyd", "Shortest paths", "polybench/floyd-warshall", {"n=1000"}, 0.05, false},
      {"mgBench", "k-nearest", "Distances", "mgbench/k-nearest", {"n=128", "pivots=64"}, 0.05},
      {"mgBench", "lu-decomposition", "LU factors", "polybench/lu", {"n=500"}, 0.05},
      {"mgBench", "mat-mul", "Matrix product", "polybench/gemm", {"n=1000"}, 0.01},
      {"mgBench", "mat-sum", "Sum of matrices", "mgbench/mat-sum", {"n=1000"}, 0.01},
      {"mgBench", "other-nearest", "Neighbours in order", "mgbench/other-nearest", {"n=500"}, 0.01},
      {"mgBench", "search-vector", "Search", "mgbench/search-vector", {"n=1000"}, 0.01, false},
      {"mgBench",
       "str-matching",
       "Counting a word",
       "mgbench/str-matching",
       {"n=1000", "length=500"},
       0.01,
       false},
      {"mgBench", "vector-product", "Products", "mgbench/vector-product", {"n=1000"}, 0.05},
      {"OMPSpec", "target-3c", "Products", "ompspec/target-3c", {"n=8192"}, 0.05},
      {"OMPSpec", "target-data-1c", "Products", "ompspec/target-data-1c", {"n=8192"}, 0.05},
      {"OMPSpec", "target-data-2c", "Two products", "ompspec/target-data-2c", {"n=8192"}, 0.05},
      {"OMPSpec", "target-data-6c", "Two products", "ompspec/target-data-6c", {"n=8192"}, 0.05}};
  return entries;
}

std::vector<UnibenchEntry> select_unibench(const std::string& name) {
  std::string wanted = lower_case(name);
  if (wanted.ends_with('/')) wanted.pop_back();
  std::vector<UnibenchEntry> chosen;
  Strings known;
  for (const UnibenchEntry& entry : unibench_entries()) {
    if (std::ranges::count(known, entry.suite) == 0) known.push_back(entry.suite);
    known.push_back(entry.suite + "/" + entry.name);
    if (wanted == "all" || wanted == lower_case(entry.suite) ||
        wanted == lower_case(known.back())) {
      chosen.push_back(entry);
    }
  }
  if (!chosen.empty()) return chosen;

  throw UserError("Benchmark not found! The nearest to \"{}\" are {}", name,
                  join(nearest_names(name, known)));
}

}  // namespace paceline
