// The problems that several kernels of the corpus solve: their arrays and their references.
//
// Each benchmark of the corpus is one case, and the first word of its name says what is due:
//   wrong_   `wrong` in every run
//   racy_    `wrong`, but its fault is left to chance, so a run may miss it
//   failed_  `failed`
//   right_   `ok`
//   quick_   `ok`, with a note that it was timed from fresh state
// The arrays of a wrong kernel are named x, y, z, matrix or workspace, which the test looks for.
#pragma once

#include <algorithm>
#include <cmath>

#include <paceline/paceline.hpp>

namespace corpus {

using paceline::Buffer;
using paceline::Case;
using paceline::launch;

// Sizes that fit no tile.
inline constexpr long n = 1003;
inline constexpr long rows = 13;
inline constexpr long columns = 67;

template <typename T>
struct Problem {
  Buffer<T> x;
  Buffer<T> y;
};

// y[i] = function(x[i])
template <typename T, typename Function>
Problem<T> each_element(Case& c, Function function) {
  auto x = c.input<T>("x", n);
  auto y = c.output<T>("y", n);
  c.reference([=] {
    for (long i = 0; i < n; ++i) y.expected(i) = function(x[i]);
  });
  return {x, y};
}

template <typename T = float>
Problem<T> doubling(Case& c) {
  return each_element<T>(c, [](auto value) { return 2 * value; });
}

// y[i] is row i of x, folded with `function`.
template <typename T, typename Function>
Problem<T> each_row(Case& c, long height, long width, Function function) {
  auto x = c.input<T>("x", height * width);
  auto y = c.output<T>("y", height);
  c.reference([=] {
    for (long i = 0; i < height; ++i) {
      auto folded = x[i * width];
      for (long k = 1; k < width; ++k) folded = function(folded, x[i * width + k]);
      y.expected(i) = folded;
    }
  });
  return {x, y};
}

template <typename T = float>
Problem<T> row_sums(Case& c, long height = rows, long width = columns) {
  const auto problem = each_row<T>(c, height, width, [](auto a, auto b) { return a + b; });
  problem.y.terms(width);
  return problem;
}

template <typename T>
Problem<T> row_maxima(Case& c, long height = rows, long width = columns) {
  return each_row<T>(c, height, width, [](auto a, auto b) { return std::max(a, b); });
}

// y[0] is the sum of the squares of x.
inline Problem<float> sum_of_squares(Case& c, long count) {
  auto x = c.input<float>("x", count);
  auto y = c.output<float>("y", 1).terms(count);
  c.reference([=] {
    double total = 0;
    for (const double value : x.initial()) total += value * value;
    y.expected(0) = total;
  });
  return {x, y};
}

template <typename T>
Problem<T> row_softmax(Case& c) {
  auto x = c.input<T>("x", rows * columns);
  auto y = c.output<T>("y", rows * columns).terms(columns);
  c.reference([=] {
    for (long first = 0; first < rows * columns; first += columns) {
      const double top = std::ranges::max(x.initial().subspan(first, columns));
      double total = 0;
      for (long at = first; at < first + columns; ++at) total += std::exp(x[at] - top);
      for (long at = first; at < first + columns; ++at) {
        y.expected(at) = std::exp(x[at] - top) / total;
      }
    }
  });
  return {x, y};
}

// y = matrix x
struct Product {
  Product(Case& c, long height, long width)
      : matrix(c.input<float>("matrix", height * width)),
        x(c.input<float>("x", width)),
        y(c.output<float>("y", height).terms(width)) {}

  void expect(Case& c) const {
    c.reference([*this] {
      const long width = x.size();
      for (long i = 0; i < y.size(); ++i) {
        for (long k = 0; k < width; ++k) y.expected(i) += matrix[i * width + k] * x[k];
      }
    });
  }

  Buffer<float> matrix;
  Buffer<float> x;
  Buffer<float> y;
};

// Solves `doubling` in some 100 µs, for kernels whose point is that their work takes time.
inline void double_slowly(const float* x, float* y) {
  for (long i = 0; i < n; ++i) {
    float value = 0;
    for (int step = 0; step < 400; ++step) value = value / 2 + x[i];
    y[i] = value;
  }
}

}  // namespace corpus
