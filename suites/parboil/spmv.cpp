// Parboil's spmv: y = A·x for a sparse A. Rows are stored in slices of 32, with the k-th entries of
// a slice's rows side by side. They are sorted by length, but only within windows, so that
// neighbouring slices still use the same part of x.
#include <tuple>

#include "../common/arrays.hpp"
#include "../common/chosen_matrix.hpp"
#include "inputs/generated.hpp"
#include "tuned/sliced_product.hpp"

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
  explicit Slices(const paceline::suites::SparseMatrix& matrix) : rows(matrix.rows) {
    const paceline::suites::CompressedRows compressed(matrix);
    std::iota(rows.begin(), rows.end(), 0);
    constexpr long window = paceline::suites::window_rows;
    std::ranges::sort(
        rows, {}, [&](int row) { return std::tuple(row / window, -compressed.length(row), row); });
    for (long place = 0; place < matrix.rows; ++place) {
      const int row = rows[place];
      if (place % 32 == 0) {
        starts.push_back(starts.back() + 32L * compressed.length(row));
        entries.resize(starts.back());
        longest_row = max(longest_row, long{compressed.length(row)});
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
  long longest_row = 1;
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

template <typename Real>
void spmv(paceline::Case& c) {
  auto matrix = paceline::suites::chosen_matrix(c, paceline::suites::uneven_matrix);
  equilibrate(matrix);
  const Slices slices(matrix);
  const long stored = slices.starts.back();
  auto starts = paceline::suites::input_from<long>(c, "starts", slices.starts);
  auto rows = paceline::suites::input_from<int>(c, "rows", slices.rows);
  auto columns = c.input<int>("columns", stored, [&](long i) { return slices.entries[i].column; });
  auto values = c.input<Real>("values", stored, [&](long i) { return slices.entries[i].value; });
  auto x = c.input<Real>("x", matrix.columns);
  auto y = c.output<Real>("y", matrix.rows).terms(slices.longest_row).magnitude(1);
  const std::size_t entries = matrix.entries.size();
  c.bytes(entries * (sizeof(Real) + sizeof(int)) + (x.size() + y.size()) * sizeof(Real));

  c.reference([&] {
    for (const auto& entry : matrix.entries) y.expected(entry.row) += entry.value * x[entry.column];
  });
  using Operands = paceline::suites::SlicedProduct<Real>;
  const auto tuned = paceline::replaceable<void(const Operands&)>("SlicedProduct", nullptr);
  const long count = starts.size() - 1;
  c.run([&] {
    if (tuned) {
      tuned({count, x.size(), starts.on_device(), rows.on_device(), columns.on_device(),
             values.on_device(), x.on_device(), y.on_device()});
    } else {
      paceline::launch<Spmv<Real>>({count, 32}, starts, rows, columns, values, x, y);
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
    .alternative("file", {"n"});
