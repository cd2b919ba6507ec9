// Rodinia's nw: Needleman and Wunsch's scores for aligning two proteins. scores[i][j] is the best
// for the first i residues of one and the first j of the other.
#include <algorithm>
#include <paceline/paceline.hpp>

constexpr long residues = 24;

// Launched over the cells with i + j = diagonal, from row `top` down. They need only the two
// diagonals before.
PACELINE_KERNEL(ScoreDiagonal,
                (long cell, long diagonal, long top, long columns, long kinds, real gap,
                 const uint8_t* first, const uint8_t* second, const real* similarity, real* scores),
                {
                  const long i = top + cell;
                  const long j = diagonal - i;
                  const long at = i * columns + j;
                  if (i == 0 || j == 0) {
                    scores[at] = -gap * (real)diagonal;
                    return;
                  }
                  const real pair = similarity[first[i - 1] * kinds + second[j - 1]];
                  scores[at] = max(scores[at - columns - 1] + pair,
                                   max(scores[at - 1], scores[at - columns]) - gap);
                });

template <typename Score>
void nw(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  const long gap = c.param("gap", 0);
  if (gap > 1000 || max(m, n) > 1'000'000)
    paceline::Case::refuse("gap must be at most 1000, and m and n at most 1M");
  const auto any_residue = [](paceline::Random& random) { return random.integer(0, residues - 1); };
  auto first = c.input<uint8_t>("first", m, any_residue);
  auto second = c.input<uint8_t>("second", n, any_residue);
  // In the ranges of BLOSUM62.
  auto similarity =
      c.input<Score>("similarity", residues * residues, [](long at, paceline::Random& random) {
        return at / residues == at % residues ? random.integer(4, 11) : random.integer(-4, 3);
      });
  auto scores = c.output<Score>("scores", (m + 1) * (n + 1));
  c.bytes(scores.size() * sizeof(Score));

  // Row by row: first without the gaps within the row, which a running maximum then adds.
  c.reference([&] {
    for (long i = 0; i <= m; ++i) {
      const auto row = scores.expected().subspan(i * (n + 1), n + 1);
      row[0] = -gap * i;
      for (long j = 1; j <= n; ++j) {
        if (i == 0) {
          row[j] = -gap * j;
          continue;
        }
        const Score* above = row.data() - (n + 1);
        const Score pair = similarity[first[i - 1] * residues + second[j - 1]];
        row[j] = std::max<long>(above[j - 1] + pair, above[j] - gap);
      }
      for (long j = 1; j <= n; ++j) row[j] = std::max<long>(row[j], row[j - 1] - gap);
    }
  });
  c.run([&] {
    for (long diagonal = 0; diagonal <= m + n; ++diagonal) {
      const long top = max(0L, diagonal - n);
      paceline::launch<ScoreDiagonal<Score>>(min(m, diagonal) - top + 1, diagonal, top, n + 1,
                                             residues, gap, first, second, similarity, scores);
    }
  });
}

PACELINE_BENCHMARK(nw, int)
    .about("the alignment of two sequences, by dynamic programming")
    .param("gap", 10)
    .size("mini", {{"m", 37}, {"n", 50}})
    .size("small", {{"m", 150}, {"n", 128}})
    .size("medium", {{"m", 512}, {"n", 512}})
    .size("large", {{"m", 2048}, {"n", 2048}})
    .size("extralarge", {{"m", 8192}, {"n", 8192}})
    .default_size("large");
