// The first stage of SIFT (Lowe, 2004): a Gaussian pyramid, the differences between its levels, and
// their extrema. Each point gets the margin by which it passes its 26 neighbours in space and
// scale, which is positive only for an extremum. So every point is checked, and rounding cannot
// turn a near tie into a wrong answer.
#include <algorithm>
#include <vector>

#include "../common/arrays.hpp"

constexpr long blurs = 4;  // in an octave; each widens the Gaussian by √2
constexpr long blur_radius = 6;
constexpr long blur_taps = 2 * blur_radius + 1;

// Beyond the border, the border's pixels repeat. `first` is where this blur's weights start.
PACELINE_LOOP(
    BlurRows,
    (long i, long j, long columns, long radius, long first, const real* weights, const real* from,
     real* to),
    (tap, 0, 2 * radius + 1), sum,
    {
      sum += weights[first + tap] * from[i * columns + min(max(j + tap - radius, 0L), columns - 1)];
    },
    { to[i * columns + j] = sum; });

// `level` gets the next one, and `differences` from `offset` on what that changes.
PACELINE_LOOP(
    BlurColumns,
    (long i, long j, long rows, long columns, long radius, long first, long offset,
     const real* weights, const real* from, real* level, real* differences),
    (tap, 0, 2 * radius + 1), sum,
    { sum += weights[first + tap] * from[min(max(i + tap - radius, 0L), rows - 1) * columns + j]; },
    {
      differences[offset + i * columns + j] = sum - level[i * columns + j];
      level[i * columns + j] = sum;
    });

PACELINE_KERNEL(Halve, (long i, long j, long columns, const real* from, real* to),
                { to[i * (columns / 2) + j] = from[2 * (i * columns + j)]; });

// Launched over the inner points of an octave's differences, which start at `offset`.
PACELINE_KERNEL(
    Extrema,
    (long scale, long i, long j, long rows, long columns, long offset, long first,
     const real* differences, real* margins),
    {
      const long corner = offset + (scale * rows + i) * columns + j;
      real least = differences[corner];
      real most = least;
      for (int other = 1; other < 27; ++other) {
        if (other == 13) continue;
        const real value =
            differences[corner + (other / 9 * rows + other / 3 % 3) * columns + other % 3];
        least = min(least, value);
        most = max(most, value);
      }
      const real own = differences[corner + (rows + 1) * columns + 1];
      margins[first + (scale * (rows - 2) + i) * (columns - 2) + j] = max(own - most, least - own);
    });

struct Octave {
  long rows;
  long columns;
  long differences;  // where its own start in that array
  long margins;

  Octave next() const {
    return {rows / 2, columns / 2, differences + blurs * rows * columns,
            margins + (blurs - 2) * (rows - 2) * (columns - 2)};
  }
};

// Blur b has a deviation of 0.7·√2^b, which is that of the level before it.
inline double blur_weight(long at) {
  const double variance = 0.49 * std::exp2(at / blur_taps);
  const auto bell = [&](long x) { return std::exp(-0.5 * static_cast<double>(x * x) / variance); };
  double total = 0;
  for (long x = -blur_radius; x <= blur_radius; ++x) total += bell(x);
  return bell(at % blur_taps - blur_radius) / total;
}

// For the reference: blurs down the columns of a picture, and gives it transposed.
inline std::vector<double> blurred_and_turned(const std::vector<double>& picture, long rows,
                                              const double* weights) {
  const long columns = std::ssize(picture) / rows;
  std::vector<double> turned(picture.size());
  paceline::Case::parallel(rows, [&](long i) {
    std::vector<double> sums(columns);
    for (long tap = 0; tap < blur_taps; ++tap) {
      const double* row = &picture[std::clamp(i + tap - blur_radius, 0L, rows - 1) * columns];
      for (long j = 0; j < columns; ++j) sums[j] += weights[tap] * row[j];
    }
    for (long j = 0; j < columns; ++j) turned[j * rows + i] = sums[j];
  });
  return turned;
}

inline std::vector<double> halved(const std::vector<double>& picture, const Octave& octave) {
  std::vector<double> half;
  for (long i = 0; i + 1 < octave.rows; i += 2) {
    for (long j = 0; j + 1 < octave.columns; j += 2)
      half.push_back(picture[i * octave.columns + j]);
  }
  return half;
}

inline void expect_margins(const Octave& octave, const double* differences, double* margins) {
  const long rows = octave.rows;
  const long columns = octave.columns;
  std::vector<long> neighbours;
  for (const long scale : {-rows * columns, 0L, rows * columns}) {
    for (const long row : {-columns, 0L, columns})
      neighbours.insert(neighbours.end(), {scale + row - 1, scale + row, scale + row + 1});
  }
  std::erase(neighbours, 0);
  paceline::Case::parallel((blurs - 2) * (rows - 2), [&](long line) {
    const double* row =
        differences + ((line / (rows - 2) + 1) * rows + line % (rows - 2) + 1) * columns;
    for (long j = 1; j + 1 < columns; ++j) {
      double above = INFINITY;
      double below = INFINITY;
      for (const long other : neighbours) {
        above = std::min(above, row[j] - row[j + other]);
        below = std::min(below, row[j + other] - row[j]);
      }
      margins[line * (columns - 2) + j - 1] = std::max(above, below);
    }
  });
}

template <typename Real>
void pyramid(paceline::Case& c) {
  // Up to five octaves, while they have inner points.
  std::vector<Octave> octaves{{c.param("rows", 8), c.param("columns", 8), 0, 0}};
  while (octaves.size() < 5 && min(octaves.back().rows, octaves.back().columns) >= 16)
    octaves.push_back(octaves.back().next());
  const long width = octaves[0].columns;
  const long pixels = octaves[0].rows * width;

  // Bright and dark blobs of a few pixels, under noise.
  auto image = c.input<Real>("image", pixels, [width](long at, paceline::Random& random) {
    const auto wave = [](long x) { return std::sin(0.8 * static_cast<double>(x)); };
    return 0.5 + 0.3 * wave(at / width) * wave(at % width) + random.uniform(-0.2, 0.2);
  });
  auto weights = c.input<Real>("weights", blurs * blur_taps, blur_weight);
  auto level = c.scratch<Real>("level", pixels);
  auto half_blurred = c.scratch<Real>("half blurred", pixels);
  auto smaller = c.scratch<Real>("next octave", pixels / 4);
  auto differences = c.output<Real>("differences", octaves.back().next().differences);
  auto margins = c.output<Real>("margins", octaves.back().next().margins);
  for (const auto& each : {differences, margins}) each.terms(2 * blur_taps).magnitude(1);

  c.reference([&] {
    const std::vector<double> taps(weights.initial().begin(), weights.initial().end());
    std::vector<double> first(image.initial().begin(), image.initial().end());
    for (const Octave& octave : octaves) {
      std::vector<std::vector<double>> levels{first};
      double* difference = &differences.expected(octave.differences);
      for (long blur = 0; blur < blurs; ++blur) {
        const double* own = &taps[blur * blur_taps];
        levels.push_back(blurred_and_turned(blurred_and_turned(levels[blur], octave.rows, own),
                                            octave.columns, own));
        for (std::size_t at = 0; at < first.size(); ++at)
          *difference++ = levels[blur + 1][at] - levels[blur][at];
      }
      expect_margins(octave, &differences.expected(octave.differences),
                     &margins.expected(octave.margins));
      first = halved(levels[2], octave);
    }
  });
  c.run([&] {
    for (const Octave& octave : octaves) {
      const long rows = octave.rows;
      const long columns = octave.columns;
      paceline::launch<CopyAll<Real>>(rows * columns, octave.differences == 0 ? image : smaller,
                                      level);
      for (long blur = 0; blur < blurs; ++blur) {
        paceline::launch<BlurRows<Real>>({rows, columns}, columns, blur_radius, blur * blur_taps,
                                         weights, level, half_blurred);
        paceline::launch<BlurColumns<Real>>(
            {rows, columns}, rows, columns, blur_radius, blur * blur_taps,
            octave.differences + blur * rows * columns, weights, half_blurred, level, differences);
        // Two blurs have doubled the deviation.
        if (blur == 1)
          paceline::launch<Halve<Real>>({rows / 2, columns / 2}, columns, level, smaller);
      }
      paceline::launch<Extrema<Real>>({blurs - 2, rows - 2, columns - 2}, rows, columns,
                                      octave.differences, octave.margins, differences, margins);
    }
  });
}

PACELINE_BENCHMARK(pyramid, float)
    .about("a Gaussian pyramid, and the extrema of its differences")
    .size("mini", {{"rows", 33}, {"columns", 42}})
    .size("small", {{"rows", 90}, {"columns", 121}})
    .size("medium", {{"rows", 480}, {"columns", 640}})
    .size("large", {{"rows", 1080}, {"columns", 1920}})
    .size("extralarge", {{"rows", 4320}, {"columns", 7680}})
    .default_size("large")
    .alias("n", {"rows", "columns"});
