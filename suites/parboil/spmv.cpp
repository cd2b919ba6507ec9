// Parboil's spmv: y = A·x for a sparse A. Rows are stored in slices of 32, with the k-th entries of
// a slice's rows side by side. They are sorted by length, but only within windows, so that
// neighbouring slices still use the same part of x.
#include <tuple>

#include "../common/arrays.hpp"
#include "../common/chosen_matrix.hpp"
#include "inputs/generated.hpp"
#include "tuned/sliced_product.hpp"
#include "tuned/spmv_plan.hpp"

PACELINE_LOOP(
    Spmv,
    (long slice, long lane, const long* starts, const int* rows, const int* columns,
     const real* values, const real* x, real* y),
    (k, starts[slice] / 32, starts[slice + 1] / 32), sum,
    { sum += values[32 * k + lane] * x[columns[32 * k + lane]]; },
    {
      const int row = rows[32 * slice + lane];
      if (row >= 0) y[row] = sum;
    });

// Short rows are padded with zeros, and the last slice with rows numbered -1.
struct Slices {
  explicit Slices(const paceline::suites::CompressedRows& compressed) : rows(compressed.rows()) {
    std::iota(rows.begin(), rows.end(), 0);
    constexpr long window = paceline::suites::window_rows;
    std::ranges::sort(
        rows, {}, [&](int row) { return std::tuple(row / window, -compressed.length(row), row); });
    for (long place = 0; place < compressed.rows(); ++place) {
      const int row = rows[place];
      if (place % 32 == 0) {
        starts.push_back(starts.back() + 32L * compressed.length(row));
        entries.resize(starts.back());
      }
      for (long k = 0; k < compressed.length(row); ++k) {
        entries[starts[place / 32] + 32 * k + place % 32] =
            compressed.entries[compressed.starts[row] + k];
      }
    }
    rows.resize(32 * (starts.size() - 1), -1);
  }

  std::vector<int> rows;
  std::vector<long> starts{0};
  std::vector<paceline::suites::Entry> entries;
};

// Gives each row a norm near 1, so that one tolerance suits all and no value leaves float's range.
inline void equilibrate(paceline::suites::SparseMatrix& matrix) {
  std::vector<double> largest(matrix.rows);
  for (const auto& entry : matrix.entries)
    largest[entry.row] = max(largest[entry.row], std::abs(entry.value));
  std::vector<double> norms(matrix.rows);
  for (auto& entry : matrix.entries) {
    entry.value =
        std::abs(entry.value) > 1e-20 * largest[entry.row] ? entry.value / largest[entry.row] : 0;
    norms[entry.row] += std::abs(entry.value);
  }
  for (auto& entry : matrix.entries) entry.value /= max(norms[entry.row], 1.0);
}

// The matrix of `-p graph=N` is far more irregular than the others.
inline paceline::suites::SparseMatrix matrix_of(paceline::Case& c) {
  if (!c.has("graph")) return paceline::suites::chosen_matrix(c, paceline::suites::uneven_matrix);
  if (c.has("file")) paceline::Case::refuse("give either graph or file, not both");
  return paceline::suites::generated_matrix(c, "graph", paceline::suites::power_law_matrix);
}

template <typename Real>
struct Stored {
  Stored(paceline::Case& c, const std::vector<paceline::suites::Entry>& entries)
      : columns(c.input<int>("columns", std::ssize(entries),
                             [&](long i) { return entries[i].column; })),
        values(c.input<Real>("values", std::ssize(entries),
                             [&](long i) { return entries[i].value; })) {}

  paceline::Buffer<int> columns;
  paceline::Buffer<Real> values;
};

template <typename Real>
void spmv(paceline::Case& c) {
  namespace suites = paceline::suites;
  auto matrix = matrix_of(c);
  equilibrate(matrix);
  suites::CompressedRows compressed(matrix);
  int longest_row = 1;
  for (long row = 0; row < matrix.rows; ++row)
    longest_row = max(longest_row, compressed.length(row));
  auto x = c.input<Real>("x", matrix.columns);
  auto y = c.output<Real>("y", matrix.rows).terms(longest_row).magnitude(1);
  const std::size_t entries = matrix.entries.size();
  c.bytes(entries * (sizeof(Real) + sizeof(int)) + (x.size() + y.size()) * sizeof(Real));
  const auto reference = [&] {
    for (const auto& entry : matrix.entries) y.expected(entry.row) += entry.value * x[entry.column];
  };

  if (const auto planner = paceline::replaceable<suites::SpmvPlanner<Real>>("PlanSpmv", nullptr)) {
    compressed.sort_by_column();
    const suites::SpmvPlan<Real> plan = planner(compressed, static_cast<int>(matrix.columns));
    const Stored<Real> a(c, plan.entries);
    c.reference(reference);
    c.run([&] {
      plan.multiply(a.columns.on_device(), a.values.on_device(), x.on_device(), y.on_device());
    });
    return;
  }

  const Slices slices(compressed);
  auto starts = suites::input_from<long>(c, "starts", slices.starts);
  auto rows = suites::input_from<int>(c, "rows", slices.rows);
  const Stored<Real> a(c, slices.entries);
  c.reference(reference);
  const auto tuned =
      paceline::replaceable<void(const suites::SlicedProduct<Real>&)>("SlicedProduct", nullptr);
  const long count = starts.size() - 1;
  c.run([&] {
    if (tuned) {
      tuned({count, starts.on_device(), rows.on_device(), a.columns.on_device(),
             a.values.on_device(), x.on_device(), y.on_device()});
    } else {
      paceline::launch<Spmv<Real>>({count, 32}, starts, rows, a.columns, a.values, x, y);
    }
  });
}

PACELINE_BENCHMARK(spmv, float, double)
    .about("a sparse matrix with uneven rows, or a Matrix Market file, times a vector")
    .size("mini", {{"n", 300}})
    .size("small", {{"n", 10'000}})
    .size("medium", {{"n", 150'000}})
    .size("large", {{"n", 1'000'000}})
    .size("extralarge", {{"n", 8'000'000}})
    .default_size("large")
    .alternative("graph", {"n"})
    .alternative("file", {"n"});
