// spmv through Eigen, on compressed rows. Its threads are OpenMP's.
#include <Eigen/SparseCore>
#include <paceline/variant.hpp>

#include "tuned/spmv_plan.hpp"

namespace paceline::suites {
namespace {

// Eigen leaves a matrix with no more entries than this to one thread.
constexpr long most_for_one_thread = 20'000;

template <typename Real>
SpmvPlan<Real> plan(const CompressedRows& matrix, int width) {
  using Matrix = Eigen::SparseMatrix<Real, Eigen::RowMajor>;
  using Vector = Eigen::Matrix<Real, Eigen::Dynamic, 1>;
  Eigen::setNbThreads(threads());
  return {matrix.entries, [starts = matrix.starts, width](const int* columns, const Real* values,
                                                          const Real* x, Real* y) {
            const long height = std::ssize(starts) - 1;
            const Eigen::Map<const Matrix> a(height, width, starts.back(), starts.data(), columns,
                                             values);
            Eigen::Map<Vector>(y, height).noalias() = a * Eigen::Map<const Vector>(x, width);
            report_threads(starts.back() > most_for_one_thread ? Eigen::nbThreads() : 1);
          }};
}

PACELINE_REPLACE(PlanSpmv, plan<float>, plan<double>);

}  // namespace
}  // namespace paceline::suites
